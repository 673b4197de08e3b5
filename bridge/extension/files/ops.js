// All that the hub can ask for: any chrome.* call or event by name, a few fixed
// page functions, and what the extension kept while no hub was there.

import { making } from "./asleep.js";
import { copies, handOver } from "./backup.js";
import { call, find } from "./calls.js";
import { closed, dropClosed } from "./closed.js";
import { drive } from "./drive.js";
import { inherit as inheritExtras, isFresh, onExtras, summaries } from "./extras.js";
import { about, newID } from "./identity.js";
import { log, onLog } from "./log.js";
import { onNavigated } from "./navigations.js";
import { nameWindows } from "./open.js";
import { runInPage } from "./pages.js";
import { receipts } from "./receipts.js";
import { onTextChanged, text } from "./text.js";
import { inheritTyping } from "./typing.js";
import { onVisit } from "./visits.js";

/** @typedef {import("./link.js").Header} Header */
/** @typedef {(...args: unknown[]) => unknown} Callable */
/** @typedef {{addListener: Callable, removeListener: Callable}} ChromeEvent */

/** @param {string} name */
const has = (name) => find(name).member !== undefined;

const ownEvents = new Map(Object.entries({ "tabtiller.onLog": onLog, "tabtiller.onTabExtras": onExtras, "tabtiller.onVisit": onVisit, "tabtiller.onNavigated": onNavigated, "tabtiller.onTextChanged": onTextChanged }));

const extras = async () => ({ fresh: await isFresh(), tabs: await summaries(), receipts: await receipts });

/** @param {Record<string, import("./extras.js").Extras & {typedBy?: string}>} earlier */
async function inherit(earlier) {
  await inheritExtras(earlier);
  for (const [id, { typedBy }] of Object.entries(earlier)) {
    if (typedBy) await inheritTyping(Number(id));
  }
}

/** @param {number} id */
const asleep = async (id) => void (await making.get(id));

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
    const source = /** @type {Partial<ChromeEvent> | undefined} */ (ownEvents.get(event) ?? find(event).member);
    if (!source?.addListener) throw new Error(`this browser has no event chrome.${event}`);
    unwatch({ key });
    /** @type {Callable} */
    const listener = (...values) => send({ op: "event" }, { key, args: values, time: Date.now() });
    source.addListener(listener, ...(args ?? []));
    watches.set(key, () => source.removeListener?.(listener));
    // addListener only sends a message. A call's answer shows that it arrived.
    await chrome.runtime.getPlatformInfo();
  }

  const ops = new Map(Object.entries({ about, newID, call, has, watch, unwatch, page: runInPage, drive, extras, inherit, asleep, copies, handOver, text, closed, dropClosed, nameWindows, ping() {} }));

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
