# The program through which rule_fields.test looks inside the rules of movement.

test-build: $(BUILD)/rule_fields

$(BUILD)/rule_fields: $(call objects,tests/metric/rule_fields.c ext/metric/traits.c ext/metric/rules.c \
		$(addprefix ext/,world/point.c base/job.c base/memory.c base/packing.c))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm
