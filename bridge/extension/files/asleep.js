// Makes a sleeping tab with a page's address and title, and no request to its
// site. Chrome has no call for that. So the debugger answers a blank tab's
// navigation with a stand-in that holds only the title, and the tab is discarded.
import { remember, setAsleep } from "./restored.js";

const ARRIVAL_MS = 10_000;

/** @typedef {import("./extras.js").Page} Page */

/**
 * The tabs that are being made, each with whether it came to sleep.
 * @type {Map<number, Promise<boolean>>}
 */
export const making = new Map();

/** @param {Page} page */
export const canMake = ({ url }) => "debugger" in chrome && /^https?:/.test(url);

/** @param {string} title */
function standIn(title) {
  const text = title.replace(/[^ -~]|[<&]/gu, (character) => `&#${character.codePointAt(0)};`);
  return {
    responseCode: 200,
    responseHeaders: [
      { name: "Content-Type", value: "text/html; charset=utf-8" },
      { name: "Cache-Control", value: "no-store" },
      // Also keeps Chrome from asking the site for its icon.
      { name: "Content-Security-Policy", value: "default-src 'none'" },
    ],
    body: btoa(`<!doctype html><title>${text}</title>`),
  };
}

/**
 * Takes a blank tab to a page's stand-in.
 * @param {number} tabId
 * @param {Page} page
 */
async function showStandIn(tabId, { url, title = "" }) {
  /** @type {(method: string, params?: Record<string, unknown>) => Promise<unknown>} */
  const send = (method, params) => chrome.debugger.sendCommand({ tabId }, method, params);
  /** @type {(source: chrome.debugger.Debuggee, method: string, params?: object) => void} */
  const answer = (source, method, params) => {
    if (source.tabId !== tabId || method !== "Fetch.requestPaused") return;
    const { requestId, request } = /** @type {{requestId: string, request: {url: string}}} */ (params);
    // Chrome tries https first, and goes back to the address asked for when that fails.
    const upgraded = url.startsWith("http:") && request.url.startsWith("https:");
    const answered = upgraded ? send("Fetch.failRequest", { requestId, errorReason: "ConnectionRefused" }) : send("Fetch.fulfillRequest", { requestId, ...standIn(title) });
    answered.catch(() => {}); // The navigation fails with it.
  };
  /** @type {(id: number, change: {status?: string}, tab: chrome.tabs.Tab) => void} */
  let watch = () => {};
  const arrived = new Promise((resolve) => {
    watch = (id, { status }, tab) => id === tabId && status === "complete" && tab.url !== "about:blank" && resolve(undefined);
  });
  const navigate = async () => {
    // A site's service worker would otherwise get the navigation, and ask the site.
    await Promise.all([send("Network.enable"), send("Network.setBypassServiceWorker", { bypass: true }), send("Fetch.enable")]);
    await send("Page.navigate", { url });
    await arrived;
    await send("Page.resetNavigationHistory").catch(() => {}); // Otherwise Back leads to the blank page.
    return true;
  };
  await chrome.debugger.attach({ tabId }, "1.3");
  chrome.debugger.onEvent.addListener(answer);
  chrome.tabs.onUpdated.addListener(watch);
  try {
    const late = new Promise((resolve) => setTimeout(resolve, ARRIVAL_MS, false));
    if (!(await Promise.race([navigate(), late]))) throw new Error("the stand-in did not arrive");
  } finally {
    chrome.debugger.onEvent.removeListener(answer);
    chrome.tabs.onUpdated.removeListener(watch);
    await chrome.debugger.detach({ tabId }).catch(() => {}); // The tab may have closed.
  }
}

/**
 * @param {number} id
 * @param {Page} page
 */
async function make(id, page) {
  await remember(id, page);
  try {
    await showStandIn(id, page);
    // Chrome would discard even the tab in front.
    if ((await chrome.tabs.get(id)).active) throw new Error("the person has shown the tab");
    const asleep = await chrome.tabs.discard(id);
    if (!asleep?.id) throw new Error("the tab stayed awake");
    await setAsleep(asleep.id, true);
    return true;
  } catch {
    // The debugger was refused or cancelled, or the tab is in use: it loads its real page.
    const tab = await chrome.tabs.get(id).catch(() => undefined);
    if (!tab) return false;
    await remember(id, page);
    await (tab.url && tab.url !== "about:blank" ? chrome.tabs.reload(id) : chrome.tabs.update(id, { url: page.url })).catch(() => {});
    return false;
  }
}

/**
 * Turns a new, blank tab into a sleeping one. That goes on if the hub goes away.
 * @param {number} id
 * @param {Page} page
 */
export function start(id, page) {
  const made = make(id, page);
  making.set(id, made);
  made.finally(() => making.delete(id));
  return made;
}
