// The controls for options, made from the rows of astar_options.
import { dropDown, element, make } from "./dom.mjs";

/** @import { OptionRow } from "./types.js" */

/** These come first. The others are under "More options". */
const COMMON = ["algorithm", "moves", "turn_cost", "finish", "on_arrival"];

/** These say how the table is read, so they belong to the map and to no question. */
export const READING = ["where", "costs", "walls", "blocks", "window", "missing"];

/**
 * The values, as JSON, of an option whose help lists them all; or null.
 * @param {OptionRow} option
 */
function choicesOf({ help }) {
  const takes = help.slice(help.lastIndexOf("Give ") + "Give ".length);
  if (takes === "true or false.") return ["true", "false"];
  const listed = /^(?:(?:\d+|"[^"]*")(?:, | or |\.$))+/.exec(takes)?.[0].match(/\d+|"[^"]*"/g);
  return listed && listed.length > 1 ? listed : null;
}

/** What a user typed: JSON, or else a bare word such as a table's name. @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * A labelled control that keeps `chosen[option.name]`, which is absent for the default.
 * @param {OptionRow} option @param {Record<string, unknown>} chosen @param {() => void} changed
 */
export function optionControl(option, chosen, changed) {
  const usual = option.default_value ?? "";
  const current = option.name in chosen ? JSON.stringify(chosen[option.name]) : "";
  /** @param {string} text */
  const choose = (text) => {
    if (text.trim() === "" || text === usual) delete chosen[option.name];
    else chosen[option.name] = parsed(text);
    changed();
  };
  const choices = choicesOf(option);
  const control = choices
    ? dropDown(
        [...(usual ? [] : [""]), ...choices].map((value) => [value, value.replaceAll('"', "")]),
        current || usual,
        choose,
      )
    : make("input", {
        value: current,
        placeholder: usual,
        onchange: (/** @type {Event} */ event) =>
          choose(/** @type {HTMLInputElement} */ (event.target).value),
      });
  control.name = option.name;
  return make("label", { title: option.help }, option.name, control);
}

/** The options that a function takes, but for those of the map.
 * @param {OptionRow[]} options @param {string} name */
export const optionsOf = (options, name) =>
  options.filter(
    (option) =>
      option.applies_to.split(", ").includes(name) &&
      ![...READING, "columns", "spacing"].includes(option.name),
  );

/**
 * @param {OptionRow[]} options @param {Record<string, unknown>} chosen @param {() => void} changed
 * @param {HTMLElement[]} first Controls to put before them.
 */
export function showOptions(options, chosen, changed, first) {
  const controls = (/** @type {OptionRow[]} */ some) =>
    some.map((option) => optionControl(option, chosen, changed));
  const common = COMMON.flatMap((name) => options.filter((option) => option.name === name));
  element("options").replaceChildren(...first, ...controls(common));
  element("more-options").replaceChildren(...controls(options.filter((o) => !common.includes(o))));
}
