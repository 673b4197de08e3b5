// Follows which tabs hold typed text, from the ports of fields.js.
import { update } from "./extras.js";

// How long after a debugger command its typing may still be reported.
const ECHO_MS = 150;

/**
 * How many debugger commands are running in each tab.
 * @type {Map<number, number>}
 */
const commands = new Map();

/**
 * Counts what is typed during a debugger command as the debugger's.
 * @param {number} tabId
 * @param {Promise<unknown>} command
 */
export async function noteCommand(tabId, command) {
  commands.set(tabId, (commands.get(tabId) ?? 0) + 1);
  await Promise.allSettled([command]);
  setTimeout(() => {
    const left = (commands.get(tabId) ?? 1) - 1;
    if (left > 0) commands.set(tabId, left);
    else commands.delete(tabId);
  }, ECHO_MS);
}

chrome.runtime.onConnect.addListener((port) => {
  const { tab, documentId } = port.sender ?? {};
  const id = tab?.id;
  if (!id || !documentId) return;
  /** @param {boolean} fresh Whether something was typed just now. */
  const note = (fresh) => {
    const typist = commands.has(id) ? "debugger" : "person";
    update(id, (extras) => {
      const known = extras.typed?.[documentId];
      extras.typed = { ...extras.typed, [documentId]: known === "person" || (known && !fresh) ? known : typist };
    });
  };
  note(false);
  port.onMessage.addListener(() => note(true));
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError; // It says why the page has gone.
    update(id, (extras) => delete extras.typed?.[documentId]);
  });
});

// A port ends with the worker, and a frozen page cannot open another. What was
// stored then stands until the page is left or discarded.
/** @param {number} id */
const forget = (id) => update(id, (extras) => delete extras.typed);

chrome.webNavigation?.onCommitted.addListener(({ tabId, frameType, documentLifecycle }) => {
  if (frameType === "outermost_frame" && documentLifecycle === "active") forget(tabId);
});
chrome.tabs.onUpdated.addListener((id, { discarded }) => discarded && forget(id));

// The key in a tab's typed that stands for what was typed before the extension was reloaded.
const INHERITED = "inherited";

/**
 * The open pages that fields.js has not run in yet.
 * @type {Set<number>}
 */
const unwatched = new Set();

/** Starts fields.js in the pages that were open before the extension. */
async function watchOpenPages() {
  if (!chrome.scripting || (await chrome.storage.session.get("injected")).injected) return;
  for (const { id: tabId = 0 } of await chrome.tabs.query({ discarded: false })) {
    unwatched.add(tabId);
    // A frozen page runs it when it thaws, and some pages never allow it.
    const ran = chrome.scripting.executeScript({ target: { tabId, allFrames: true }, files: ["guard.js", "fields.js"], injectImmediately: true });
    Promise.allSettled([ran]).then(() => {
      unwatched.delete(tabId);
      update(tabId, (extras) => delete extras.typed?.[INHERITED]);
    });
  }
  await chrome.storage.session.set({ injected: true });
}

const watching = watchOpenPages();

/**
 * Has a tab count as edited, as it did before a reload, until its page can say for itself.
 * @param {number} id
 */
export async function inheritTyping(id) {
  await watching;
  await update(id, (extras) => {
    if (unwatched.has(id)) extras.typed = { ...extras.typed, [INHERITED]: "person" };
  });
}
