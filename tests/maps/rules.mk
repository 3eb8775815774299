# make test-maps    the public data of ../shared: every published problem under every search, and
#                   streets and rasters beside SciPy, scikit-image and GRASS.
#                   It needs half an hour of CPU time; STRIDE=50 takes each 50th problem.

.PHONY: test-maps
test-maps:
	@$(NEED) python3-scipy python3-skimage grass-core
	@$(MAKE) --no-print-directory test TESTS='$(wildcard tests/maps/*.test)'
