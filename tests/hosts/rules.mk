# make test-hosts   astar in other programs and on other systems; HOSTS='node wasm' picks some
# make test-newest  the tests on the newest SQLite of conda-forge

ALL_HOSTS := python datasette node versions windows aarch64 wasm dqlite
HOSTS ?= $(ALL_HOSTS)
ifneq ($(filter-out $(ALL_HOSTS),$(HOSTS)),)
UNKNOWN_HOSTS = $(error no host named $(filter-out $(ALL_HOSTS),$(HOSTS)); choose from $(ALL_HOSTS))
endif

# Some builds of Node.js include npm and the headers, and conflict with Debian's packages of them.
NODE_PACKAGES = $(if $(shell command -v npm),,npm libnode-dev)

PACKAGES_FOR_python = $(PYTHON_PACKAGES) git
PACKAGES_FOR_node = $(NODE_PACKAGES) g++ python3
PACKAGES_FOR_windows = gcc-mingw-w64-x86-64-win32 wine wine64
PACKAGES_FOR_aarch64 = gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
PACKAGES_FOR_wasm = $(NODE_PACKAGES) emscripten
PACKAGES_FOR_dqlite = libdqlite-dev

# The linters read dqlite_node.c.
lint: lint-hosts-packages

.PHONY: test-hosts test-newest lint-hosts-packages
test-hosts:
	$(UNKNOWN_HOSTS)
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES) $(foreach host,$(HOSTS),$(PACKAGES_FOR_$(host)))
	@$(MAKE) --no-print-directory $(if $(filter versions,$(HOSTS)),test-build,all)
	BUILD=$(BUILD) $(TCLSH) tests/all.tcl $(HOSTS:%=tests/hosts/%.test)

test-newest:
	@command -v micromamba >/dev/null || { echo "Install micromamba, which fetches SQLite."; exit 1; }
	@echo "This installs conda-forge's sqlite in $(BUILD)/packages, unless it is there."
	@AGES=newest $(MAKE) --no-print-directory test-hosts HOSTS=versions

lint-hosts-packages:
	@$(NEED) $(PACKAGES_FOR_dqlite)
