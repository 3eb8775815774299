"use strict";

const path = require("node:path");

/** @type {typeof import("./index").loadablePath} */
function loadablePath() {
  const suffix = { darwin: "dylib", win32: "dll" }[String(process.platform)] ?? "so";
  return path.join(__dirname, `astar.${suffix}`);
}

/** @type {typeof import("./index").load} */
function load(database) {
  if (typeof database?.loadExtension !== "function") {
    throw new TypeError("load() takes an open Database of better-sqlite3 or libsql");
  }
  database.loadExtension(loadablePath());
}

module.exports = { load, loadablePath };
