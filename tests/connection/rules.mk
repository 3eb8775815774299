# The program through which host_safety.test reaches SQLite's C interface.

test-build: $(BUILD)/connection

$(BUILD)/connection: $(call objects,tests/connection/connection.c tests/support/driver.c)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lsqlite3 -ldl
