# make bench      ONLY='uniform weighted' picks sections: those of main.c, and tilemap

BENCH_PACKAGES := libtcod-dev libsqlite3-mod-spatialite python3-skimage zlib1g-dev time
BENCH_OBJECTS := $(call objects,$(wildcard tests/bench/*.c))
BENCH_SCRATCH := $(BUILD)/bench-scratch
BENCH_SECTIONS = $(filter-out tilemap,$(ONLY))
BENCH_TILEMAP = $(if $(ONLY),$(filter tilemap,$(ONLY)),tilemap)

.PHONY: bench
bench:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES) $(BENCH_PACKAGES) $(TILEMAP_PACKAGES)
	@$(MAKE) --no-print-directory all $(BUILD)/bench-driver
ifneq ($(strip $(ONLY)),tilemap)
	@rm -rf $(BENCH_SCRATCH) && mkdir -p $(BENCH_SCRATCH)
	$(BUILD)/bench-driver $(BUILD)/astar.$(SO) $(BENCH_SCRATCH) $(BENCH_SECTIONS)
endif
	$(if $(BENCH_TILEMAP),BUILD=$(BUILD) $(TCLSH) tests/bench/tilemap.tcl)

$(BUILD)/bench-driver: $(BENCH_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lsqlite3 -ltcod -lz -lm
