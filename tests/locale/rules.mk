# A locale with decimal commas, for any_encoding_or_locale.test.

TEST_PACKAGES += locales

test-build: $(BUILD)/comma.$(SO) $(BUILD)/locales/de_DE.ISO-8859-1

$(BUILD)/comma.$(SO): tests/locale/comma.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -fPIC $(WARNINGS) $(SHARED) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $<

$(BUILD)/locales/de_DE.ISO-8859-1:
	@mkdir -p $(@D)
	localedef -i de_DE -f ISO-8859-1 $@
