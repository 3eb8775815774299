# make playground    build/playground.html: one page that holds SQLite, astar and a map to paint

PLAYGROUND := ext/packaging/playground

.PHONY: playground
playground: wasm
	$(ESBUILD) --minify --outdir=$(BUILD)/playground $(PLAYGROUND)/main.mjs $(PLAYGROUND)/worker.mjs
	$(TCLSH) $(PLAYGROUND)/join.tcl $(PLAYGROUND)/page.html STYLE $(PLAYGROUND)/style.css \
		WORKER $(BUILD)/playground/worker.js SCRIPT $(BUILD)/playground/main.js >$(BUILD)/playground.html
