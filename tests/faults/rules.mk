# make test-faults    failing allocations, reads and interrupts, under AddressSanitizer; and
#                     threads, under ThreadSanitizer
# make coverage       fails unless the tests run 95% of the lines in ext/

FAULT_TESTS := $(addprefix tests/faults/,memory.test stopping.test searches.test \
	upkeep.test index.test tilemap.test)

.PHONY: test-faults faults-threaded faults-injected coverage
test-faults:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES) $(SANITIZER_PACKAGES)
	@$(MAKE) --no-print-directory faults-threaded faults-injected

faults-threaded:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/threaded CC=gcc CFLAGS='-O1 -g -fsanitize=thread' \
		all $(BUILD)/threaded/threads
	BUILD=$(BUILD)/threaded $(TCLSH) tests/all.tcl tests/faults/threads.test
	BUILD=$(BUILD)/threaded LD_PRELOAD=$$(gcc -print-file-name=libtsan.so) $(TCLSH) tests/all.tcl helpers

faults-injected:
	@$(MAKE) --no-print-directory $(SANITIZED_BUILD) all $(BUILD)/sanitized/inject
	BUILD=$(BUILD)/sanitized tests/sanitized/watch.sh $(TCLSH) tests/all.tcl $(FAULT_TESTS)

# Counts are kept from run to run, and would credit tests that are gone.
coverage:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES) gcovr
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/coverage CC=gcc CFLAGS='-O0 --coverage' \
		LDFLAGS=-Wl,--exclude-libs,libgcov.a \
		test-build $(BUILD)/coverage/inject
	@find $(BUILD)/coverage -name '*.gcda' -delete
	BUILD=$(BUILD)/coverage $(TCLSH) tests/all.tcl $(FAULT_TESTS) all
	gcovr --filter ext/ --fail-under-line 95 $(BUILD)/coverage/obj

$(BUILD)/inject: $(call objects,tests/faults/inject.c tests/faults/faults.c tests/support/driver.c)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lsqlite3 -lm

$(BUILD)/threads: $(call objects,tests/faults/threads.c tests/support/driver.c)
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^ -lsqlite3
