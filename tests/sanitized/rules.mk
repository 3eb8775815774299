# make test-sanitized     the tests under AddressSanitizer and UndefinedBehaviorSanitizer

# Clang's, since GCC's does not report arithmetic on NULL.
SANITIZER_PACKAGES := clang libclang-rt-dev llvm
SANITIZE := -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all \
	-fsanitize=address,undefined,float-cast-overflow
SANITIZED_BUILD = BUILD=$(BUILD)/sanitized CC=clang CFLAGS='$(SANITIZE)' LDFLAGS=-shared-libasan

.PHONY: test-sanitized
test-sanitized:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES) $(SANITIZER_PACKAGES)
	@$(MAKE) --no-print-directory $(SANITIZED_BUILD) test-build
	BUILD=$(BUILD)/sanitized tests/sanitized/watch.sh $(TCLSH) tests/all.tcl $(TESTS)
