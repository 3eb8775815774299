# make install        the extensions, in $(DESTDIR)$(PREFIX)/lib; make uninstall removes them
# make amalgamation   astar.c and astar.h, in build/amalgamation/
# make python         a wheel and a source distribution, in build/dist/
# make npm            an npm package, in build/dist/
#
# Every target but `make` and `make install` first names and installs the Debian packages it lacks.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
PYTHON ?= /usr/bin/python3
VERSION := $(shell sed -n 's/^.define ASTAR_VERSION "\(.*\)"/\1/p' ext/api/admin/config.c)

PYTHON_PACKAGES := python3-build python3-setuptools python3-wheel python3-venv
TEST_PACKAGES += binutils python3-numpy $(if $(shell command -v node),,nodejs)

.PHONY: install uninstall amalgamation python npm

# Linux finds a library in /usr/local/lib through a cache, which takes only files named lib* but
# lists them by soname. So `.load astar` needs libastar.so, with the soname astar.so.
ifeq ($(SO),so)
LDCONFIG ?= $(if $(filter 0,$(shell id -u)),/sbin/ldconfig)
endif
DESTINATION = $(DESTDIR)$(LIBDIR)
EXTENSIONS := astar tilemap

install: all
	mkdir -p "$(DESTINATION)"
	@set -e; for file in $(EXTENSIONS:=.$(SO)); do \
		[ -f $(BUILD)/$$file ] || continue; \
		echo "Installing $$file in $(DESTINATION)"; \
		install -m 755 $(BUILD)/$$file "$(DESTINATION)/lib$$file"; \
		ln -sf lib$$file "$(DESTINATION)/$$file"; \
	done
	$(if $(DESTDIR),,$(LDCONFIG))

uninstall:
	rm -f $(foreach file,$(EXTENSIONS:=.$(SO)),"$(DESTINATION)/$(file)" "$(DESTINATION)/lib$(file)")
	$(if $(DESTDIR),,$(LDCONFIG))

amalgamation:
	@$(NEED) tcl
	@mkdir -p $(BUILD)/amalgamation
	@$(TCLSH) ext/packaging/amalgamate.tcl $(BUILD)/amalgamation/astar.c $(VERSION) $(ASTAR_SOURCES)
	cp ext/packaging/astar.h $(BUILD)/amalgamation/

# setuptools writes beside setup.py, so it works on a copy. The wheel is built from the sdist.
python:
	@$(NEED) $(BUILD_PACKAGES) $(TILEMAP_PACKAGES) $(PYTHON_PACKAGES)
	rm -rf $(BUILD)/python && mkdir -p $(BUILD)/python && cp -R ext $(BUILD)/python/
	$(PYTHON) -m build --no-isolation --outdir $(BUILD)/dist $(BUILD)/python/ext/packaging/python

# The package holds binaries, so it names its platform, and npm refuses it on any other.
NPM_BINARIES = $(EXTENSIONS:%=$(BUILD)/%.$(SO))
npm:
	@$(NEED) $(BUILD_PACKAGES) $(TILEMAP_PACKAGES) $(if $(shell command -v npm),,npm)
	@$(MAKE) --no-print-directory $(NPM_BINARIES)
	rm -rf $(BUILD)/npm && mkdir -p $(BUILD)/dist && cp -R ext/packaging/npm $(BUILD)/npm
	cp $(NPM_BINARIES) $(BUILD)/npm/
	@if command -v $(EMCC) >/dev/null; then \
		$(MAKE) --no-print-directory wasm && cp $(WASM)/wasm.mjs $(BUILD)/npm/; \
	else \
		echo "There is no Emscripten, so sqlite-astar/wasm is left out; make wasm installs it."; \
	fi
	cd $(BUILD)/npm && npm pkg set version=$(VERSION) \
		"os[]=$$(node -p process.platform)" "cpu[]=$$(node -p process.arch)" \
		$(if $(findstring linux,$(TARGET)),"libc[]=$(if $(findstring musl,$(TARGET)),musl,glibc)")
	cd $(BUILD)/npm && npm pack --pack-destination ../dist
