"use strict";

const path = require("node:path");
const { pack: packBytes, unpack } = require("./npy");

const suffix = { darwin: "dylib", win32: "dll" }[String(process.platform)] ?? "so";

/** @type {typeof import("./index").loadablePath} */
function loadablePath() {
  return path.join(__dirname, `astar.${suffix}`);
}

/** @type {typeof import("./index").tilemapPath} */
function tilemapPath() {
  return path.join(__dirname, `tilemap.${suffix}`);
}

/** @type {(caller: string, database: import("./index").Database, file: string) => void} */
function loadFile(caller, database, file) {
  if (typeof database?.loadExtension !== "function") {
    throw new TypeError(`${caller}() takes an open Database of better-sqlite3 or libsql`);
  }
  // SQLite tries the name and then the name with a suffix, and reports only the last failure. So
  // without the suffix, the error names a library that the extension needs and lacks.
  database.loadExtension(file.slice(0, -`.${suffix}`.length));
}

/** @type {typeof import("./index").load} */
function load(database) {
  loadFile("load", database, loadablePath());
}

/** @type {typeof import("./index").loadTilemap} */
function loadTilemap(database) {
  loadFile("loadTilemap", database, tilemapPath());
}

/** @type {typeof import("./index").pack} */
function pack(data, shape) {
  // Some drivers bind only a Buffer as a blob.
  return Buffer.from(packBytes(data, shape).buffer);
}

module.exports = { load, loadablePath, loadTilemap, pack, tilemapPath, unpack };
