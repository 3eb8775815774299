# The program with which bypasses.test sends a changeset from one database to another.

test-build: $(BUILD)/changeset

$(BUILD)/changeset: $(call objects,tests/stored/changeset.c tests/support/driver.c)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lsqlite3 -ldl
