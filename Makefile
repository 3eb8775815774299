# make            the extensions, in build/
# make demo       a route through a small level
# make test       the tests; TESTS='search cache' picks folders or files of tests/
# make bench      speed beside other libraries
# make install    and the packages: see ext/packaging/rules.mk

BUILD ?= build
CFLAGS ?= -O2
TCLSH ?= tclsh
NEED := ext/packaging/need.sh

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wpedantic
# Assertions run wherever a sanitizer does.
ASSERTS = $(if $(findstring -fsanitize,$(CFLAGS)),-DSANITIZED,-DNDEBUG)
# A fused multiply-add rounds differently, and would choose other paths on other processors.
COMPILE = $(CC) -std=c11 -Iext -fPIC -fvisibility=hidden -ffp-contract=off $(WARNINGS) \
	$(ASSERTS) $(CPPFLAGS) $(CFLAGS)

# The compiler says which system it builds for, so CC alone chooses a cross build.
TARGET := $(shell $(CC) -dumpmachine 2>/dev/null)
ifneq ($(findstring darwin,$(TARGET)),)
SO := dylib
SHARED := -dynamiclib
else ifneq ($(findstring mingw,$(TARGET))$(findstring windows,$(TARGET)),)
SO := dll
SHARED := -shared -static-libgcc
# The isnan and isfinite of mingw-w64 hold a branch for float, which warns of every double.
WARNINGS += -Wno-float-conversion
else
SO := so
# If memory runs out half way through loading, SQLite unloads a library that it still points into.
SHARED = -shared -pthread -Wl,-soname,$(@F),-z,nodelete
endif

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
sources = $(wildcard $(patsubst %,ext/%/*.c,$(1)) $(patsubst %,ext/%/*/*.c,$(1)))

COMMON_SOURCES := $(call sources,host base)
ASTAR_SOURCES := ext/astar.c $(call sources,api store plan index search metric world draw) $(COMMON_SOURCES)

# Debian's names. The included files add to these.
BUILD_PACKAGES := gcc libc6-dev libsqlite3-dev
TEST_PACKAGES := sqlite3 tcl libsqlite3-tcl

.PHONY: all test test-build clean
all: $(BUILD)/astar.$(SO)

$(BUILD)/astar.$(SO): $(call objects,$(ASTAR_SOURCES))
	$(CC) $(SHARED) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# What is built depends on what is installed, so a second make does the building.
test:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@$(MAKE) --no-print-directory test-build
	BUILD=$(BUILD) $(TCLSH) tests/all.tcl $(TESTS)

test-build: all

clean:
	rm -rf $(BUILD)

include $(wildcard ext/*/rules.mk ext/packaging/*/rules.mk tests/*/rules.mk)
-include $(shell find $(BUILD)/obj -name "*.d" 2>/dev/null)
