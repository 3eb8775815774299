// @ts-nocheck: these modules are installed in the build folder, where only NODE_PATH finds them.
const js = require("@eslint/js");
const globals = require("globals");

const IN_BROWSERS = ["ext/packaging/playground/**", "ext/packaging/wasm/**"];

module.exports = [
  js.configs.recommended,
  { ignores: IN_BROWSERS, languageOptions: { globals: globals.node } },
  { files: IN_BROWSERS, languageOptions: { globals: globals.browser } },
];
