// The playground's state: from the controls to SQL, and from its result to the page.
import { ask } from "./client.mjs";
import { element, listRows, make, radios } from "./dom.mjs";
import { listen } from "./input.mjs";
import { optionsOf, showOptions } from "./options.mjs";
import { Player } from "./player.mjs";
import { QUESTIONS, sqlOf } from "./questions.mjs";
import { likeliestSource, showSource } from "./source.mjs";
import { View } from "./view.mjs";

/** @import { Cell, OptionRow, Source } from "./types.js" */

/** @type {Record<string, "level" | number>} */
const MAPS = { "A small level": "level", "Terrain, 512²": 512, "Terrain, 1500²": 1500 };
/** @type {Cell[]} */
const LEVEL_MARKERS = [
  [5, 3],
  [44, 3],
  [14, 12],
  [5, 21],
  [45, 22],
  [29, 7],
];

const view = new View();
const player = new Player(view);
const editor = /** @type {HTMLTextAreaElement} */ (element("sql"));
const levels = /** @type {HTMLSelectElement} */ (element("level"));

/** @type {OptionRow[]} */
let options = [];
/** @type {Source | null} */
let source = null;
let question = QUESTIONS.Path;
let limit = 0;
/** The options that the user has set. Each question gets those that it takes.
 * @type {Record<string, unknown>} */
const chosen = {};
/** The last script, if it only read, to be run again after painting. */
let repeatable = "";

/** @param {unknown} error */
function showError(error) {
  element("error").textContent = error instanceof Error ? error.message : String(error);
}

/** @type {{sql: string, play: boolean} | null} */
let nextRun = null;
let running = false;

/** Runs a script. Of those that come meanwhile, as in a drag, only the last is run. @param {string} sql */
async function run(sql, play = false) {
  nextRun = { sql, play };
  if (running) return;
  running = true;
  for (let job; (job = nextRun);) {
    nextRun = null;
    const begun = performance.now();
    const { result, wrote, error } = await ask("run", job.sql).catch((error) => ({
      result: null,
      wrote: false,
      error,
    }));
    repeatable = wrote || error ? "" : job.sql;
    if (wrote) await (source ? readMap(source, false) : chooseTable()).catch(showError);
    if (error || !wrote) showError(error);
    view.showResult(result);
    player.reset();
    if (job.play && !matchMedia("(prefers-reduced-motion: reduce)").matches) player.play();
    view.drawNow();
    const rows = result?.count === 1 ? "1 row" : `${result?.count.toLocaleString("en")} rows`;
    const listed =
      result && result.count > result.head.length ? `, ${result.head.length} listed` : "";
    element("status").textContent = result
      ? `${rows} in ${result.milliseconds.toFixed(1)} ms${listed}`
      : "";
    listRows(result);
    // For the browser's own profiler. Scrolling lays the rows out, so the measure includes that.
    element("rows").scrollTo(0, 0);
    performance.measure("answer", { start: begun });
  }
  running = false;
}

/** Writes the SQL that the controls stand for, and runs it. */
function askQuestion(play = false) {
  if (!source || !view.picture) return;
  const taken = optionsOf(options, question.name).map((option) => option.name);
  const given = Object.fromEntries(Object.entries(chosen).filter(([name]) => taken.includes(name)));
  const hexes = /^(hex|staggered)/.test(String(given.moves)) ? String(given.moves) : "";
  if (hexes !== view.camera.hexes) {
    view.camera.hexes = hexes;
    view.fit();
  }
  editor.value = sqlOf(question, source, view.picture, view.markers, limit, given);
  run(editor.value, play);
}

/** @param {import("./questions.mjs").Question} next */
function chooseQuestion(next) {
  question = next;
  view.shownMarkers = next.markers;
  element("legend").textContent = next.legend;
  const [label, usual = 0] = next.limit ?? [];
  limit = usual * Math.ceil((view.picture?.width ?? 1) / 64);
  const input = make("input", { type: "number", min: "0", name: label, value: String(limit) });
  input.oninput = () => {
    limit = input.valueAsNumber || 0;
    askQuestion();
  };
  const first = label ? [make("label", {}, label, input)] : [];
  showOptions(optionsOf(options, next.name), chosen, () => askQuestion(true), first);
  askQuestion(true);
}

/** @param {Source} next @param {boolean} isNew Whether to place the markers and the camera anew. */
async function readMap(next, isNew) {
  source = next;
  showError("");
  showSource(await ask("tables"), next, options, (picked) => changeMap(picked).catch(showError));
  const hadMap = view.picture !== null;
  try {
    view.showMap(await ask("picture", next));
  } catch (error) {
    if (isNew) view.showMap(null);
    element("source").setAttribute("open", "");
    throw error;
  }
  if (view.picture?.cropped)
    element("notice").textContent = "Only the first 4096² cells are drawn.";
  if (hadMap && !isNew) return;
  view.markers = view.picture?.spots ?? [];
  view.cursor = null;
  view.fit();
}

/** @param {Source} next @param {Cell[]} [markers] */
async function changeMap(next, markers) {
  view.showResult(null);
  listRows(null);
  await readMap(next, true);
  if (markers) view.markers = [...markers];
  chooseQuestion(question);
}

/** @param {Cell[]} [markers] */
async function chooseTable(markers) {
  source = likeliestSource(await ask("tables"));
  if (source) return changeMap(source, markers);
  view.showMap(null);
  throw new Error("The database has no table. Create one with the columns x, y and cost.");
}

/** A map of just 0 and one other number may mean either as the wall. @param {number} other */
function askWhichIsWall(other) {
  const buttons = [0, other].map((wall) => {
    const onclick = async () => {
      element("notice").textContent = "";
      await ask("run", `UPDATE cells SET cost = iif(cost = ${wall}, NULL, max(cost, 1))`);
      await chooseTable().catch(showError);
    };
    return make("button", { onclick }, `${wall} is a wall`);
  });
  element("notice").replaceChildren(
    `The map has only 0 and ${other}. `,
    make("br", {}),
    ...buttons,
  );
}

/** @param {string} name @param {Uint8Array | "level" | number} from */
async function openMap(name, from) {
  const { symbols, twoValues } = await ask("open", from).catch((error) => {
    throw new Error(`Cannot open ${name}: ${error.message}`);
  });
  if (options.length === 0) options = await ask("options");
  const names = [...new Set([...Object.keys(MAPS), name])];
  levels.replaceChildren(
    ...names.map((value) => make("option", { value, selected: value === name }, value)),
  );
  element("notice").textContent = symbols ? `These characters are taken to cost 1: ${symbols}` : "";
  if (twoValues) askWhichIsWall(twoValues);
  await chooseTable(from === "level" ? LEVEL_MARKERS : undefined);
}

/** @param {File | undefined} file */
async function openFile(file) {
  if (file) await openMap(file.name, new Uint8Array(await file.arrayBuffer()));
}

async function save() {
  const href = URL.createObjectURL(
    new Blob([await ask("save")], { type: "application/vnd.sqlite3" }),
  );
  make("a", {
    href,
    download: `${levels.value in MAPS ? "map" : levels.value.replace(/\.\w+$/, "")}.sqlite`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Cell[]} cells @param {number} cost */
async function paint(cells, cost) {
  if (!source) return;
  try {
    await ask("paint", source, cells, Number.isNaN(cost) ? null : cost);
    if (repeatable) run(repeatable);
    else askQuestion();
  } catch (error) {
    await readMap(source, false);
    throw error;
  }
}

listen(view, { moved: askQuestion, painted: (cells, cost) => paint(cells, cost).catch(showError) });
radios("questions", Object.keys(QUESTIONS), (label) => chooseQuestion(QUESTIONS[label]));
element("run").onclick = () => run(editor.value, true);
editor.onkeydown = (/** @type {KeyboardEvent} */ event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run(editor.value, true);
};
levels.onchange = () =>
  Object.hasOwn(MAPS, levels.value) && openMap(levels.value, MAPS[levels.value]).catch(showError);
const picker = /** @type {HTMLInputElement} */ (element("file"));
element("open").onclick = () => picker.click();
picker.onchange = () =>
  openFile(picker.files?.[0])
    .catch(showError)
    .finally(() => (picker.value = ""));
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  openFile(event.dataTransfer?.files[0]).catch(showError);
};
element("save").onclick = () => save().catch(showError);

openMap(Object.keys(MAPS)[0], "level").catch(showError);
