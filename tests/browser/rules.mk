# Plays astar_draw's animations in a headless Chromium.

.PHONY: test-browser
test-browser:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES) chromium
	@$(MAKE) --no-print-directory $(BUILD)/astar.$(SO)
	BUILD=$(BUILD) $(TCLSH) tests/all.tcl tests/browser/animation.test
