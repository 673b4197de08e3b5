// All that the hub can ask for: any chrome.* call or event by name, and a few
// fixed page functions.

import { about, newID } from "./identity.js";
import { log, onLog } from "./log.js";
import { runInPage } from "./pages.js";

/** @typedef {import("./link.js").Header} Header */
/** @typedef {(...args: unknown[]) => unknown} Callable */
/** @typedef {{addListener: Callable, removeListener: Callable}} ChromeEvent */

/**
 * Looks up a dotted name under chrome.
 * @param {string} name
 * @returns {{owner: unknown, member: unknown}}
 */
function find(name) {
  /** @type {unknown} */
  let owner;
  /** @type {unknown} */
  let member = chrome;
  for (const part of name.split(".")) {
    owner = member;
    member = owner && typeof owner === "object" && !(part in Object.prototype) ? Reflect.get(owner, part) : undefined;
  }
  return { owner, member };
}

/** @param {string} name */
const has = (name) => find(name).member !== undefined;

/** @param {{method: string, args?: unknown[], callback?: boolean}} request */
function call({ method, args, callback }) {
  const { owner, member } = find(method);
  if (typeof member !== "function") throw new Error(`this browser has no method chrome.${method}`);
  if (!callback) return member.apply(owner, args ?? []);
  return new Promise((resolve, reject) => {
    /** @type {Callable} */
    const done = (...values) => {
      const failure = chrome.runtime.lastError;
      if (failure) reject(new Error(failure.message));
      else resolve(values.length > 1 ? values : values[0]);
    };
    member.apply(owner, [...(args ?? []), done]);
  });
}

/**
 * Serves one connection. Its listeners end with it.
 * @param {(header: Header, body?: unknown) => void} send
 */
export function serve(send) {
  /** @type {Map<string, () => void>} */
  const watches = new Map();

  /** @param {{key: string}} request */
  function unwatch({ key }) {
    watches.get(key)?.();
    watches.delete(key);
  }

  /** @param {{key: string, event: string, args?: unknown[]}} request */
  async function watch({ key, event, args }) {
    const source = /** @type {Partial<ChromeEvent> | undefined} */ (event === "tabtiller.onLog" ? onLog : find(event).member);
    if (!source?.addListener) throw new Error(`this browser has no event chrome.${event}`);
    unwatch({ key });
    /** @type {Callable} */
    const listener = (...values) => send({ op: "event" }, { key, args: values, time: Date.now() });
    source.addListener(listener, ...(args ?? []));
    watches.set(key, () => source.removeListener?.(listener));
    // addListener only sends a message. A call's answer shows that it arrived.
    await chrome.runtime.getPlatformInfo();
  }

  const ops = new Map(Object.entries({ about, newID, call, has, watch, unwatch, page: runInPage, ping() {} }));

  return {
    /** @type {(header: Header, body: unknown) => Promise<void>} */
    async handle({ id, op }, body) {
      if (op === "cancel") return;
      try {
        const run = /** @type {Callable | undefined} */ (ops.get(op ?? ""));
        if (!run) throw new Error(`the extension is too old for "${op}": run \`tabtiller setup\` and reload it`);
        send({ id }, await run(body));
      } catch (error) {
        const message = error instanceof Error ? error.message : String(error);
        const { method, event } = Object(body);
        log("error", `${method ?? event ?? op} failed: ${message}`);
        send({ id, error: { code: "BROWSER_ERROR", message } });
      }
    },
    close() {
      for (const key of watches.keys()) unwatch({ key });
    },
  };
}
