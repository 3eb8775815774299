// Users' names and text inside SQL.

/** @type {(name: string) => string} */
export const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/** @type {(text: string) => string} */
export const literal = (text) => `'${text.replaceAll("'", "''")}'`;

/** The value of the option "window" for a box. @param {import("./types.js").Box} box */
export const windowOf = ({ left, top, width, height }) => ({
  x: [left, left + width - 1],
  y: [top, top + height - 1],
});
