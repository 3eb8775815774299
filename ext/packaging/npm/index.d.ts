export { pack, unpack, TypedArray } from "./npy";

/** A connection that can load extensions, such as a Database of better-sqlite3 or libsql. */
export interface Database {
  loadExtension(path: string): unknown;
}

/** Adds the astar functions to a connection. */
export function load(database: Database): void;

/** The extension's file, for whatever loads extensions by name. */
export function loadablePath(): string;

/** Adds the tilemap functions, which read level files, images and rasters. */
export function loadTilemap(database: Database): void;

/** The file of the companion extension, tilemap. */
export function tilemapPath(): string;
