// @ts-nocheck: these modules are installed in the build folder, where only NODE_PATH finds them.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [js.configs.recommended, { languageOptions: { globals: globals.node } }];
