// Choosing the table and the columns that make the map.
import { dropDown, element, make } from "./dom.mjs";
import { READING, optionControl } from "./options.mjs";

/** @import { OptionRow, Source } from "./types.js" */
/** @typedef {[name: string, columns: string[]]} Table */

/** The names that each part is likely to have. */
const USUAL_NAMES = { x: /^(x|col|column)$/i, y: /^(y|row)$/i, cost: /^cost$/i };

/** A table read by its likeliest columns. @param {Table} table @returns {Source} */
function sourceOf([table, names]) {
  const x = names.find((name) => USUAL_NAMES.x.test(name)) ?? names[0];
  const y = names.find((name) => USUAL_NAMES.y.test(name)) ?? names.find((name) => name !== x);
  const cost = names.find((name) => USUAL_NAMES.cost.test(name)) ?? 1;
  const plain = x === "x" && y === "y" && cost === "cost";
  return { table, reading: plain || !y ? {} : { columns: { x, y, cost } } };
}

/** The table that looks most like a map, or null if there are none. @param {Table[]} tables */
export function likeliestSource(tables) {
  const score = (/** @type {Table} */ [, names]) =>
    Object.values(USUAL_NAMES).filter((usual) => names.some((name) => usual.test(name))).length;
  const [best] = tables.toSorted((a, b) => score(b) - score(a));
  return best ? sourceOf(best) : null;
}

/**
 * @param {Table[]} tables @param {Source} source @param {OptionRow[]} options
 * @param {(source: Source) => void} choose
 */
export function showSource(tables, source, options, choose) {
  const names = tables.find(([name]) => name === source.table)?.[1] ?? [];
  const columns = { x: "x", y: "y", cost: "cost", ...source.reading.columns };
  /** @type {(label: string, select: HTMLSelectElement) => HTMLElement} */
  const field = (label, select) => make("label", {}, label, Object.assign(select, { name: label }));
  const pickTable = (/** @type {string} */ at) => choose(sourceOf(tables[Number(at)]));
  const tableAt = String(tables.findIndex(([name]) => name === source.table));
  const columnFields = ["x", "y", "cost"].map((part) => {
    const choices = names.map((name) => [JSON.stringify(name), name]);
    if (part === "cost") choices.push(["1", "(1 for every row)"]);
    const pick = (/** @type {string} */ value) =>
      choose({
        table: source.table,
        reading: { ...source.reading, columns: { ...columns, [part]: JSON.parse(value) } },
      });
    return field(part, dropDown(choices, JSON.stringify(columns[part]), pick));
  });
  const reading = { ...source.reading };
  element("source-fields").replaceChildren(
    field(
      "table",
      dropDown(
        tables.map(([name], at) => [String(at), name]),
        tableAt,
        pickTable,
      ),
    ),
    ...columnFields,
    ...options
      .filter((option) => READING.includes(option.name))
      .map((option) => optionControl(option, reading, () => choose({ ...source, reading }))),
  );
}
