// Usage: node browser.cjs CHROMIUM MODULE FINDER WORLD TRIPS COUNT
// One side of a comparison, in Chromium: the paths of astar's WebAssembly MODULE, of PathFinding.js
// or of easystar.js. It answers as stopwatch.c does, in time on the clock.
"use strict";

const { execFileSync } = require("node:child_process");
const { readFileSync } = require("node:fs");
const readline = require("node:readline");
// @ts-expect-error: it is installed in the build folder, where only NODE_PATH finds it.
const { chromium } = require("playwright-core");

const [executablePath, module_, finder, world, trips, count] = process.argv.slice(2);

/** In the page. Makes round(), which gives the milliseconds of all the trips, and their totals.
 * @param {string[]} given */
async function prepare([finder, trips, count]) {
  const page = /** @type {any} */ (globalThis);
  const { open } = await import(`${page.origin}/wasm.mjs`);
  const db = await open(await (await fetch("world.db")).arrayBuffer());
  const ends = db.prepare(`SELECT x0, y0, x1, y1 FROM (${trips}) LIMIT ${count}`).raw().all();
  /** @type {number[][]} */
  const costs = [];
  for (const [x, y, cost] of db.prepare("SELECT x, y, cost FROM cells").raw().iterate()) {
    (costs[y] ??= [])[x] = cost ?? 0;
  }
  /** @param {string | null} options */
  function astar(options) {
    const path = db.prepare("SELECT * FROM astar('cells', ?, ?, ?, ?, ?)").raw();
    return (/** @type {number[]} */ trip) => () => path.all(trip, options).at(-1)?.[4] ?? Infinity;
  }
  const grid = new page.PF.Grid(costs.map((row) => row.map((cost) => (cost ? 0 : 1))));
  /** @type {(trip: number[], copy: object) => number} */
  const pathfinding = (trip, copy) =>
    (new page.PF.AStarFinder().findPath(...trip, copy).length || Infinity) - 1;
  /** Each gives what to time for one trip. @type {Record<string, () => (trip: number[]) => () => number>} */
  const finders = {
    astar: () => astar(null),
    astar_one_cost: () => astar('{"costs":{"*":1}}'),
    // It knows no costs, and each search uses up a copy of its grid.
    pathfinding: () => (trip) => () => pathfinding(trip, grid.clone()),
    pathfinding_search_alone: () => (trip) => pathfinding.bind(null, trip, grid.clone()),
    easystar() {
      const star = new page.EasyStar.js();
      const kinds = [...new Set(costs.flat())].filter(Boolean);
      star.setGrid(costs);
      star.setAcceptableTiles(kinds);
      for (const cost of kinds) star.setTileCost(cost, cost);
      star.enableSync();
      return (trip) => () => {
        let steps = Infinity;
        star.findPath(
          ...trip,
          (/** @type {object[] | null} */ path) => (steps = path?.length ?? Infinity),
        );
        star.calculate();
        return steps;
      };
    },
  };
  const searchFor = finders[finder]();
  page.round = () => {
    let spent = 0;
    const totals = ends.map((/** @type {number[]} */ trip) => {
      const search = searchFor(trip);
      const begun = performance.now();
      const total = search();
      spent += performance.now() - begun;
      return total;
    });
    return { spent, totals };
  };
  page.round();
}

async function main() {
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage();
  /** @type {Record<string, [string, string | Buffer]>} */
  const files = {
    "/": ["text/html", "<!doctype html>"],
    "/wasm.mjs": ["text/javascript", readFileSync(module_)],
    "/world.db": ["application/octet-stream", readFileSync(world)],
  };
  // These two headers give the page a fine clock.
  const headers = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
  };
  await page.route("**/*", (/** @type {any} */ route) => {
    const [contentType, body] = files[new URL(route.request().url()).pathname] ?? [
      "text/plain",
      "",
    ];
    return route.fulfill({ contentType, body, headers });
  });
  await page.goto("http://localhost/");
  for (const [name, global] of [
    ["pathfinding", "PF"],
    ["easystarjs", "EasyStar"],
  ]) {
    const content = execFileSync("esbuild", [
      "--bundle",
      `--global-name=${global}`,
      require.resolve(name),
    ]);
    await page.addScriptTag({ content: String(content) });
  }
  await page.evaluate(prepare, [finder, trips, count]);
  for await (const request of readline.createInterface({ input: process.stdin })) {
    void request;
    const { spent, totals } = await page.evaluate("round()");
    const seconds = spent / 1000 / totals.length;
    console.log(
      `seconds ${seconds} clock ${seconds} totals {${totals.join(" ").replaceAll("Infinity", "Inf")}}`,
    );
  }
  await browser.close();
}

main();
