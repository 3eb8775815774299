# make options-page    writes the list in sql/docs/options.md from astar_options

.PHONY: options-page
options-page: all
	BUILD=$(BUILD) $(TCLSH) tests/manual/options_page.tcl
