# make test-sanitized     the tests under AddressSanitizer and UndefinedBehaviorSanitizer

SANITIZED_CFLAGS := -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all \
	-fsanitize=address,undefined,float-cast-overflow

.PHONY: test-sanitized
test-sanitized:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitized CC=gcc CFLAGS='$(SANITIZED_CFLAGS)' \
		test-build
	BUILD=$(BUILD)/sanitized tests/sanitized/watch.sh $(TCLSH) tests/all.tcl $(TESTS)
