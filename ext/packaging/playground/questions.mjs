// The questions that the page offers, and the SQL that asks each.
import { literal, windowOf } from "./sql.mjs";

/** @import { Box, Cell, Source } from "./types.js" */

/** Past so many cells, an answer that has a row for each is asked for as an array. */
const MAX_CELLS_AS_ROWS = 20_000;

/**
 * @typedef {object} Question
 * @property {string} name Its function.
 * @property {number[]} markers Those that it uses. 0 is the start, and 1 the goal.
 * @property {(markers: Cell[], limit: number) => string[]} values Its arguments.
 * @property {string} legend
 * @property {[label: string, usual: number]} [limit] An argument that is a number.
 * @property {boolean} [hasArray]
 */

/** @type {(lists: number[][]) => string} */
const list = (lists) => literal(JSON.stringify(lists));
const ALL_MARKERS = [0, 1, 2, 3, 4, 5];

/** @type {Record<string, Question>} */
export const QUESTIONS = {
  Path: {
    name: "astar",
    markers: [0, 1],
    values: ([start, goal]) => [`${start}`, `${goal}`],
    legend: "The cheapest path from S to G. A step costs as much as the cell that it enters.",
  },
  "Watch the search": {
    name: "astar_trace",
    markers: [0, 1],
    values: ([start, goal]) => [`${start}`, `${goal}`],
    legend: "Rings are open cells, and tinted ones are expanded. Each points to its parent.",
  },
  Range: {
    name: "astar_range",
    markers: [0],
    values: ([start], limit) => [`${start}`, `${limit}`],
    legend: "Every cell within the budget from S, with its total cost.",
    limit: ["budget", 20],
    hasArray: true,
  },
  Field: {
    name: "astar_field",
    markers: [1],
    values: ([, goal]) => [list([goal])],
    legend: "From every cell, the next step towards G. Bands show the cost that remains.",
    hasArray: true,
  },
  Regions: {
    name: "astar_regions",
    markers: [],
    values: () => [],
    legend: "Cells that can reach each other share a number. Wall off a room to make another.",
    hasArray: true,
  },
  Sight: {
    name: "astar_visible",
    markers: [0],
    values: ([start], limit) => [list([start]), `${limit}`],
    legend: "What S can see. The rest lies in fog.",
    limit: ["radius", 16],
    hasArray: true,
  },
  Tour: {
    name: "astar_tour",
    markers: ALL_MARKERS,
    values: (markers) => [list(markers)],
    legend: "One walk from S through every marker, in the best order.",
  },
  Fleet: {
    name: "astar_fleet",
    markers: ALL_MARKERS,
    values: (markers) => [list(markers.map((from, i) => [...from, ...markers[i ^ 1]]))],
    legend: "Three pairs of units swap places, and no two ever meet.",
  },
  Cut: {
    name: "astar_cut",
    markers: [0, 1],
    values: ([start, goal]) => [list([start]), list([goal])],
    legend: "The fewest cells to block, marked ×, so that S cannot reach G.",
  },
};

/**
 * @param {Question} question @param {Source} source @param {Box} box The map's.
 * @param {Cell[]} markers @param {number} limit @param {Record<string, unknown>} chosen Options.
 */
export function sqlOf(question, source, box, markers, limit, chosen) {
  const asArray = question.hasArray && box.width * box.height > MAX_CELLS_AS_ROWS;
  const options = { ...source.reading, ...chosen };
  if (asArray && (box.left || box.top)) options.window = windowOf(box);
  const values = [literal(source.table), ...question.values(markers, limit)].join(", ");
  const tail = Object.keys(options).length ? `,\n  ${literal(JSON.stringify(options))}` : "";
  return asArray
    ? `SELECT ${question.name}_array(${values}${tail});`
    : `SELECT * FROM ${question.name}(${values}${tail});`;
}
