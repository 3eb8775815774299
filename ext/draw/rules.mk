# Reads a level, prints a route through it, and draws that in the terminal and in a file.

.PHONY: demo
demo:
	@$(NEED) $(BUILD_PACKAGES) sqlite3 $(TILEMAP_PACKAGES)
	@$(MAKE) --no-print-directory -s $(BUILD)/astar.$(SO) $(BUILD)/tilemap.$(SO)
	@sed 's|build/|$(BUILD)/|g' sql/demo.sql | sqlite3 -init /dev/null -batch -bail

# For xmllint, which judges whether the pictures are well formed.
TEST_PACKAGES += libxml2-utils
