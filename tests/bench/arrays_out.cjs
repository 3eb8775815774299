// Usage: node arrays_out.cjs EXTENSION SIDE DATABASE TRIPS COUNT
// As arrays_out.py, from a typed array to a typed array, through libsql.
"use strict";

const readline = require("node:readline");
// @ts-expect-error: it is installed in the build folder, where only NODE_PATH finds it.
const Database = require("libsql");
const { pack, unpack } = require("../../ext/packaging/npm");

const [extension, side, world, trips, count] = process.argv.slice(2);
const db = new Database(world);
db.loadExtension(extension);

const table = "SELECT astar_array(x, y, cost, json_object('type', 'u1', 'fill', 0)) FROM cells";
const costs = /** @type {any} */ (unpack(db.prepare(table).raw().get()[0]));
const goals = db.prepare(`SELECT json_array(json_array(x1, y1)) FROM (${trips}) LIMIT ${count}`);
const call = side === "field" ? "astar_field_array(:map, :goal, :o)" : "astar_regions_array(:map, :o)";
const query = db.prepare(`SELECT ${call}, :goal`).raw();

readline.createInterface({ input: process.stdin }).on("line", () => {
  let micros = 0;
  const totals = goals.raw().all().map((/** @type {string[]} */ [goal]) => {
    const begun = process.cpuUsage();
    const values = { map: pack(costs.data, costs.shape), goal, o: '{"walls":[0]}' };
    const { data } = /** @type {{data: Float64Array}} */ (unpack(query.get(values)[0]));
    const { user, system } = process.cpuUsage(begun);
    micros += user + system;
    return data.reduce((sum, value) => (value < Infinity ? sum + value : sum), 0);
  });
  console.log(`seconds ${micros / 1e6 / totals.length} totals {${totals.join(" ")}}`);
});
