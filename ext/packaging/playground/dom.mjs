// Making the page's elements. Text is only ever set as text, so no name or value becomes markup.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Fills an element with radio buttons, of which the first is chosen.
 * @param {string} id @param {string[]} labels @param {(label: string) => void} choose
 */
export function radios(id, labels, choose) {
  const buttons = labels.map((value, i) => {
    const onchange = () => choose(value);
    const input = make("input", { type: "radio", name: id, value, checked: i === 0, onchange });
    return make("label", {}, input, make("span", {}, value));
  });
  element(id).replaceChildren(...buttons);
}

/**
 * A drop-down list of [value, label].
 * @param {string[][]} choices @param {string} chosen @param {(value: string) => void} choose
 */
export function dropDown(choices, chosen, choose) {
  const options = choices.map(([value, label = value]) => make("option", { value }, label));
  const select = make("select", { onchange: () => choose(select.value) }, ...options);
  select.value = chosen;
  return select;
}

/** @type {(number: number) => string} */
export const shortNumber = (number) =>
  String(Number(number.toFixed(2)) || Number(number.toPrecision(3)));

/** @param {import("./types.js").Result | null} result */
export function listRows(result) {
  /** @param {import("../npm/wasm.mjs").Value} value */
  const cell = (value) =>
    typeof value === "number"
      ? make(
          "td",
          { title: String(value) },
          Number.isInteger(value) ? String(value) : shortNumber(value),
        )
      : make("td", { className: value === null ? "null" : "text" }, String(value ?? "NULL"));
  const rows = result?.head.map((row) => make("tr", {}, ...row.map(cell))) ?? [];
  const heading = make("tr", {}, ...(result?.names ?? []).map((name) => make("th", {}, name)));
  element("rows").replaceChildren(
    make("table", {}, make("thead", {}, heading), make("tbody", {}, ...rows)),
  );
}
