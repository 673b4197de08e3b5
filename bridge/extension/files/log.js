// The extension's own log, kept in memory and watched like any event.

const KEPT = 200;

/** @typedef {[level: "info" | "warning" | "error", text: string, time: number]} Line */

/** @type {Line[]} */
const lines = [];
/** @type {Set<(...line: Line) => unknown>} */
const listeners = new Set();

/**
 * Chrome's errors quote what they were given, so quotations, passwords and all
 * from a query string on are left out.
 * @param {Line[0]} level
 * @param {string} text
 */
export function log(level, text) {
  const safe = text
    .slice(0, 1000)
    .replace(/["'].*/s, "…")
    .replace(/[?#].*/s, "…")
    .replace(/\/\/\S*@/g, "//");
  /** @type {Line} */
  const line = [level, safe, Date.now()];
  if (lines.push(line) > KEPT) lines.shift();
  for (const listener of listeners) listener(...line);
}

/** A new listener first hears the lines that are kept. */
export const onLog = {
  /** @param {(...line: Line) => unknown} listener */
  addListener(listener) {
    for (const line of lines) listener(...line);
    listeners.add(listener);
  },
  /** @param {(...line: Line) => unknown} listener */
  removeListener: (listener) => listeners.delete(listener),
};
