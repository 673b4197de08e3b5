// Remembers the page that a tab was reopened for, since it may land on a login
// page instead. That lasts until someone takes the tab somewhere else.
import { update } from "./extras.js";

// Without access to pages, a tab has done its redirecting once it has been at rest
// for REST_MS, or has been at it for LANDING_MS.
const REST_MS = 1500;
const LANDING_MS = 30_000;

/**
 * When each tab that may still be redirecting is taken to have landed.
 * @type {Map<number, {latest: number, rested?: number}>}
 */
const landing = new Map();

/**
 * The address at which each tab's latest navigation began.
 * @type {Map<number, string>}
 */
const starts = new Map();

/**
 * @param {number} id
 * @param {import("./extras.js").Page} page
 */
export async function remember(id, { url, title = "" }) {
  landing.set(id, { latest: Date.now() + LANDING_MS });
  await update(id, (extras) => {
    extras.restored = { url, title };
    delete extras.touched;
  });
  // A quick page is there before the call that opened it has answered.
  const noteArrival = (/** @type {chrome.tabs.Tab} */ tab) => {
    if (tab.url && tab.url !== "about:blank" && !tab.pendingUrl) noteStatus(id, tab.status);
  };
  chrome.tabs.get(id).then(noteArrival, () => landing.delete(id));
}

/**
 * Keeps a sleeping tab's page from the hub until it wakes, when it may be redirected.
 * @param {number} id
 * @param {boolean} asleep
 */
export function setAsleep(id, asleep) {
  return update(id, (extras) => {
    extras.asleep = asleep || undefined;
  });
}

/**
 * @param {number} id
 * @param {(extras: import("./extras.js").Extras) => unknown} [when]
 */
export function forget(id, when = () => true) {
  return update(id, (extras) => {
    if (!extras.restored || !when(extras)) return;
    delete extras.restored;
    delete extras.touched;
  });
}

/**
 * @param {number} id
 * @param {string} [status]
 */
function noteStatus(id, status) {
  const state = landing.get(id);
  if (state) state.rested = status === "complete" ? Date.now() + REST_MS : undefined;
}

/** @param {number} id */
function landed(id) {
  const state = landing.get(id);
  return !state || Date.now() > Math.min(state.latest, state.rested ?? state.latest);
}

chrome.tabs.onUpdated.addListener((id, { url, status, discarded }, tab) => {
  if (discarded === false) {
    landing.set(id, { latest: Date.now() + LANDING_MS });
    setAsleep(id, false);
  }
  if (landed(id)) landing.delete(id);
  if (url && chrome.webNavigation) forget(id, ({ touched }) => touched || tab.audible);
  else if (url && !landing.has(id)) forget(id);
  if (status) noteStatus(id, status);
});

// With access to pages, a redirect can be told from a navigation without waiting.
chrome.webNavigation?.onBeforeNavigate.addListener(({ tabId, frameId, url }) => {
  if (frameId === 0) starts.set(tabId, url);
});
chrome.webNavigation?.onCommitted.addListener(async ({ tabId, frameId, url, transitionType, transitionQualifiers }) => {
  if (frameId !== 0 || url === "about:blank") return;
  const start = starts.get(tabId);
  starts.delete(tabId);
  if (transitionType === "reload" || transitionQualifiers.includes("client_redirect")) return;
  // Nobody follows a link in a tab that is not shown: that is the page's own script.
  const link = transitionType === "link" && !transitionQualifiers.includes("forward_back");
  const byScript = link && !(await chrome.tabs.get(tabId).catch(() => undefined))?.active;
  forget(tabId, ({ restored, touched }) => touched || !(byScript || start === URL.parse(restored?.url ?? "")?.href));
});

// From fields.js, at the first click or key in a document.
chrome.runtime.onMessage.addListener((message, { tab }) => {
  if (message !== "touched" || !tab?.id) return;
  update(tab.id, (extras) => {
    if (extras.restored) extras.touched = true;
  });
});

/** @param {number} id */
function drop(id) {
  landing.delete(id);
  starts.delete(id);
}

chrome.tabs.onRemoved.addListener(drop);
chrome.tabs.onReplaced.addListener((_, old) => drop(old));
