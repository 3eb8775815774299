# The companion extension. `make` builds it where the headers of its libraries are found.

TILEMAP_PACKAGES := libexpat1-dev zlib1g-dev libzstd-dev libpng-dev libtiff-dev libdeflate-dev
TILEMAP_SOURCES := $(call sources,tilemap tilemap/formats/*) $(COMMON_SOURCES)
TILEMAP_LIBS := -lexpat -lzstd -lpng -lz -lm
ifneq ($(SO),so)
TILEMAP_LIBS += -liconv
endif
# GDAL, and GEOS through SpatiaLite, check what tilemap reads and writes.
TEST_PACKAGES += $(TILEMAP_PACKAGES) gdal-bin libsqlite3-mod-spatialite

# Gives the name $(2) if all the headers $(1) are found, and declare it.
declared = $(shell text=$$($(CC) $(CPPFLAGS) $(1:%=-include %) -E -x c /dev/null 2>/dev/null) && \
	case "$$text" in (*$(2)*) echo $(2);; esac)
ifneq ($(call declared,expat.h zlib.h zstd.h png.h,png_create_read_struct_2),)
all: $(BUILD)/tilemap.$(SO)
endif

# Before 4.5, libtiff had only one error handler for the whole process.
TIFF_ABSENT := ext/tilemap/formats/tif_absent.c
ifneq ($(call declared,tiffio.h libdeflate.h,TIFFClientOpenExt),)
TILEMAP_SOURCES := $(filter-out $(TIFF_ABSENT),$(TILEMAP_SOURCES))
TILEMAP_LIBS += -ltiff -ldeflate
else
TILEMAP_SOURCES := $(filter-out ext/tilemap/formats/tif/%,$(TILEMAP_SOURCES))
endif

$(BUILD)/tilemap.$(SO): $(call objects,$(TILEMAP_SOURCES))
	$(CC) $(SHARED) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TILEMAP_LIBS)
