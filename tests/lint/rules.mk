# make lint       every linter; lint-format, lint-c, lint-tcl ... run one
# make lint-deep  lint-c, with the analyzer following ten times as many paths

LINT_PACKAGES := clang-format clang-tidy shellcheck flake8 mypy nodejs
LINT := $(BUILD)/lint
NODE_TOOLS := $(LINT)/node_modules/.bin
ANALYZER_NODES := 22500

linted = $(sort $(shell find ext sql tests -name node_modules -prune -o -type f -name '$(1)' -print))

.PHONY: lint lint-deep lint-layers lint-format lint-c lint-tcl lint-shell lint-python lint-javascript
lint:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES) $(BENCH_PACKAGES) $(LINT_PACKAGES)
	@$(MAKE) --no-print-directory --keep-going \
		lint-layers lint-format lint-tcl lint-shell lint-python lint-javascript lint-c

lint-deep:
	@$(NEED) $(BUILD_PACKAGES) $(BENCH_PACKAGES) $(LINT_PACKAGES)
	@$(MAKE) --no-print-directory --keep-going LINT=$(LINT)/deep ANALYZER_NODES=225000 lint-c

lint-layers:
	@$(TCLSH) tests/lint/layers.tcl $(filter ext/%,$(call linted,*.[ch]) $(call linted,*.inc))

lint-format:
	@clang-format --dry-run --Werror $(call linted,*.[ch]) $(call linted,*.inc)

# Some warnings come from the optimizer, so each file is compiled in full.
lint-c: $(patsubst %.c,$(LINT)/%.passed,$(call linted,*.c))
$(LINT)/%.passed: %.c .clang-tidy tests/.clang-tidy
	@mkdir -p $(@D)
	@$(COMPILE) -Werror -MMD -MP -MT $@ -c -o $(@:.passed=.o) $<
	@clang-tidy --quiet $< -- -std=c11 -Iext $(WARNINGS) $(CPPFLAGS) -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES)
	@touch $@
-include $(shell find $(LINT)/ext $(LINT)/tests -name '*.d' 2>/dev/null)

lint-tcl:
	@$(TCLSH) tests/lint/syntax.tcl $(call linted,*.tcl) $(call linted,*.test)

lint-shell:
	shellcheck .ci/run $(call linted,*.sh)

lint-python:
	flake8 --max-line-length 100 $(call linted,*.py)
	mypy --strict --ignore-missing-imports --cache-dir $(LINT)/mypy $(call linted,*.py)

JAVASCRIPT = $(call linted,*.js) $(call linted,*.[cm]js)
lint-javascript: $(NODE_TOOLS)/eslint
	NODE_PATH=$(LINT)/node_modules $(NODE_TOOLS)/eslint --config tests/lint/eslint.config.cjs \
		$(JAVASCRIPT)
	$(NODE_TOOLS)/tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --module nodenext --target esnext \
		--typeRoots $(LINT)/node_modules/@types --types node $(JAVASCRIPT) $(call linted,*.d.*ts)

# Debian's ESLint is too old for today's syntax. Some builds of Node.js include npm.
$(NODE_TOOLS)/eslint: tests/lint/package.json tests/lint/package-lock.json
	@command -v npm >/dev/null || $(NEED) npm
	@mkdir -p $(LINT) && cp $^ $(LINT)
	@echo "Installing the npm packages of tests/lint/package.json in $(LINT)"
	npm ci --prefix $(LINT) --ignore-scripts --no-audit --no-fund
	@touch $@
