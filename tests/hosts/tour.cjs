// Usage: node tour.cjs DRIVER STATEMENT...
// Runs the statements with the installed package, and prints the rows.
"use strict";

const [driver, ...statements] = process.argv.slice(2);
const installed = require("node:module").createRequire(`${process.cwd()}/`);
const Database = installed(driver);

const database = new Database(":memory:");
installed("sqlite-astar").load(database);
for (const sql of statements) {
  const statement = database.prepare(sql);
  if (!statement.reader) {
    statement.run();
    continue;
  }
  for (const row of statement.raw().all()) console.log(row.join("|"));
}
database.close();
