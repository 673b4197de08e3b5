// Events of the extension's own, which the hub watches as it does Chrome's.

/** @typedef {(...args: unknown[]) => unknown} Listener */

export function newEvent() {
  /** @type {Set<Listener>} */
  const listeners = new Set();
  return {
    /** @param {Listener} listener */
    addListener: (listener) => listeners.add(listener),
    /** @param {Listener} listener */
    removeListener: (listener) => listeners.delete(listener),
    /** @param {unknown[]} args */
    emit(...args) {
      for (const listener of listeners) listener(...args);
    },
  };
}
