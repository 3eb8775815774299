# The companion extension. `make` builds it where the headers of its libraries are found.

TILEMAP_PACKAGES := libexpat1-dev zlib1g-dev libzstd-dev libpng-dev
TILEMAP_SOURCES := $(call sources,tilemap tilemap/formats) $(COMMON_SOURCES)
TILEMAP_LIBS := -lexpat -lzstd -lpng -lz -lm
ifneq ($(SO),so)
TILEMAP_LIBS += -liconv
endif
TEST_PACKAGES += $(TILEMAP_PACKAGES)

TILEMAP_HEADERS := expat.h zlib.h zstd.h png.h
ifeq ($(shell $(CC) $(CPPFLAGS) $(TILEMAP_HEADERS:%=-include %) -E -x c /dev/null \
	>/dev/null 2>&1 && echo found),found)
all: $(BUILD)/tilemap.$(SO)
endif

$(BUILD)/tilemap.$(SO): $(call objects,$(TILEMAP_SOURCES))
	$(CC) $(SHARED) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TILEMAP_LIBS)

-include $(wildcard $(BUILD)/obj/ext/tilemap/formats/*.d)
