# make test-browser    in a headless Chromium: astar_draw's animations, the npm package's
#                      WebAssembly, and the playground

BROWSER_TOOLS := $(BUILD)/packages/browser

.PHONY: test-browser browser-tools
test-browser: browser-tools
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@$(MAKE) --no-print-directory all playground
	BUILD=$(BUILD) $(TCLSH) tests/all.tcl browser

browser-tools:
	@$(NEED) chromium fonts-dejavu-core $(WASM_PACKAGES)
	@$(MAKE) --no-print-directory $(BROWSER_TOOLS)/installed

$(BROWSER_TOOLS)/installed: tests/browser/package.json
	@mkdir -p $(@D) && cp $< $(@D)
	@echo "Installing the npm packages of $< in $(@D)"
	npm install --prefix $(@D) --ignore-scripts --no-audit --no-fund
	@touch $@
