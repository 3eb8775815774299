# make test-hosts   astar in other programs and on other systems; HOSTS='node wasm' picks some
# make test-newest  the tests on the newest SQLite of conda-forge

ALL_HOSTS := python datasette node versions windows aarch64 wasm dqlite
HOSTS ?= $(ALL_HOSTS)
ifneq ($(filter-out $(ALL_HOSTS),$(HOSTS)),)
UNKNOWN_HOSTS = $(error no host named $(filter-out $(ALL_HOSTS),$(HOSTS)); choose from $(ALL_HOSTS))
endif

# Some builds of Node.js include npm and the headers, and conflict with Debian's packages of them.
NODE_PACKAGES = $(if $(shell command -v npm),,npm libnode-dev)

PACKAGES_FOR_python = $(PYTHON_PACKAGES) python3-wheel-whl git
PACKAGES_FOR_node = $(NODE_PACKAGES) g++ python3
PACKAGES_FOR_windows = gcc-mingw-w64-x86-64-win32 wine wine64
PACKAGES_FOR_aarch64 = gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
PACKAGES_FOR_wasm = $(NODE_PACKAGES) emscripten
PACKAGES_FOR_dqlite = libdqlite-dev

# What the tests themselves fetch into $(BUILD)/packages.
FETCHED_FOR_python := conda-forge's setuptools
FETCHED_FOR_datasette := conda-forge's datasette
FETCHED_FOR_node := npm's better-sqlite3 and libsql
FETCHED_FOR_versions := conda-forge's sqlite
FETCHED_FOR_windows := conda-forge's sqlite for Windows
FETCHED_FOR_aarch64 := Debian's sqlite3 for arm64
FETCHED_FOR_wasm := npm's better-sqlite3

# The linters read dqlite_node.c.
lint: lint-hosts-packages

.PHONY: test-hosts test-newest lint-hosts-packages
test-hosts:
	$(UNKNOWN_HOSTS)
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES) $(foreach host,$(HOSTS),$(PACKAGES_FOR_$(host)))
	@$(foreach host,$(HOSTS),$(if $(FETCHED_FOR_$(host)),\
		echo "This installs $(FETCHED_FOR_$(host)) in $(BUILD)/packages if it is not there.";))
	@$(MAKE) --no-print-directory $(if $(filter versions,$(HOSTS)),test-build,all)
	BUILD=$(BUILD) $(TCLSH) tests/all.tcl $(HOSTS:%=tests/hosts/%.test)

test-newest:
	@command -v micromamba >/dev/null || { echo "Install micromamba, which fetches SQLite."; exit 1; }
	@AGES=newest $(MAKE) --no-print-directory test-hosts HOSTS=versions

lint-hosts-packages:
	@$(NEED) $(PACKAGES_FOR_dqlite)
