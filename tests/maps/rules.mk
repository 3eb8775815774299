# make test-maps    every published problem in ../shared/maps under every search.
#                   It needs half an hour of CPU time; STRIDE=50 takes each 50th.

.PHONY: test-maps
test-maps:
	@$(MAKE) --no-print-directory test \
		TESTS='$(patsubst %,tests/maps/%.test,reference general kernels)'
