# make fuzz       a short, seeded run of each target, or of those in ONLY
#                 FUZZ_SECONDS=600 runs each for that long, from the inputs of earlier such runs

FUZZ_TARGETS := arguments options routes index values lines text csv movingai asc tmx tmj tsx tsj ldtk \
	files png pgm tif results
FUZZ_RUNS = $(if $(filter routes index,$*),400,1000)
# A seed alone does not fix the inputs: libFuzzer also draws on compared values, some of which are
# addresses, and reads its folder again by the clock.
FUZZ_SEEDED = -seed=1 -use_cmp=0 -reload=0 -runs=$(FUZZ_RUNS)
FUZZ_LENGTH = $(if $(FUZZ_SECONDS),-max_total_time=$(FUZZ_SECONDS),$(FUZZ_SEEDED))
FUZZ_CORPUS = $(BUILD)/$(if $(FUZZ_SECONDS),corpus,seeded)/$*

.PHONY: fuzz
fuzz:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES) $(SANITIZER_PACKAGES) time
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' $(addprefix fuzz-,$(or $(ONLY),$(FUZZ_TARGETS)))

fuzz-%: all $(BUILD)/fuzzer
	@rm -rf $(BUILD)/seeded/$* && $(TCLSH) tests/fuzz/seeds.tcl $* $(FUZZ_CORPUS)
	@BUILD=$(BUILD) FUZZ_TARGET=$* env time -f '%U s user, %S s system' \
		$(BUILD)/fuzzer $(FUZZ_LENGTH) -max_len=2000 -timeout=120 -artifact_prefix=$(BUILD)/$*- \
		$(FUZZ_CORPUS) >$(BUILD)/$*.log 2>&1 || { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo $*: $$(tail -n 2 $(BUILD)/$*.log)

$(BUILD)/fuzzer: $(call objects,$(wildcard tests/fuzz/*.c) tests/support/driver.c)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -rdynamic $(LDFLAGS) -o $@ $^ -lsqlite3
