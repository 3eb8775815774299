# make bench    BENCH='weighted options:avoid' picks files of sections/, or tilemap, and after a
#               colon the lines whose names hold that text. ONLY is another name for BENCH.
#               QUICK=1 takes a quarter of the trips, leaves out the reference searches, and
#               remembers what the slow peers took.
#               PYASTAR2D=folder races a build of pyastar2d too.
#               EXTENSION=path/to/astar measures another build.

BENCH_PACKAGES := libtcod-dev libsqlite3-mod-spatialite python3-skimage python3-scipy
BENCH ?= $(ONLY)
BENCH_SECTIONS = $(filter-out tilemap,$(BENCH))
BENCH_TILEMAP = $(if $(BENCH),$(filter tilemap,$(BENCH)),tilemap)

.PHONY: bench
bench: $(if $(BENCH),$(if $(filter browser%,$(BENCH)),browser-tools playground),browser-tools playground)
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES) $(BENCH_PACKAGES) $(TILEMAP_PACKAGES) grass-core
	@$(MAKE) --no-print-directory $(if $(EXTENSION),,all) $(BUILD)/stopwatch
ifneq ($(strip $(BENCH)),tilemap)
	BUILD=$(BUILD) $(TCLSH) tests/bench/bench.tcl $(BENCH_SECTIONS)
endif
	$(if $(BENCH_TILEMAP),BUILD=$(BUILD) $(TCLSH) tests/bench/tilemap.tcl)

# make survey   each question under each rule and from each source, sorted by its ratio to its twin
.PHONY: survey
survey:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@$(MAKE) --no-print-directory all
	BUILD=$(BUILD) $(TCLSH) tests/bench/survey.tcl $(ONLY)

$(BUILD)/stopwatch: $(call objects,$(wildcard tests/bench/*.c))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lsqlite3 -ltcod -lm
