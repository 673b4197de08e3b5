// Remembers the page that a tab was reopened for, since it may land on a login
// page instead. That lasts until the tab goes somewhere else once it has landed.
import { update } from "./extras.js";

// A page that has been at rest this long has done its redirecting.
const REST_MS = 1500;

/**
 * The tabs that may still be redirecting, and whether a page has arrived in each.
 * @type {Map<number, {arrived: boolean, rest?: ReturnType<typeof setTimeout>}>}
 */
const landing = new Map();

/**
 * @param {number} id
 * @param {import("./extras.js").Page} page
 */
export async function remember(id, { url, title = "" }) {
  clearTimeout(landing.get(id)?.rest);
  const state = { arrived: false };
  landing.set(id, state);
  await update(id, (extras) => {
    extras.restored = { url, title };
  });
  // A quick page is there before the call that opened it has answered.
  chrome.tabs.get(id).then(
    (tab) => {
      if (!tab.url || tab.url === "about:blank" || tab.pendingUrl) return;
      state.arrived = true;
      follow(id, tab.status);
    },
    () => landing.delete(id),
  );
}

/**
 * @param {number} id
 * @param {string} [status]
 */
function follow(id, status) {
  const state = landing.get(id);
  clearTimeout(state?.rest);
  if (state && status === "complete") state.rest = setTimeout(() => landing.delete(id), REST_MS);
}

/** @param {number} id */
export function forget(id) {
  landing.delete(id);
  return update(id, (extras) => delete extras.restored);
}

chrome.tabs.onUpdated.addListener((id, { url, status }) => {
  if (url && !landing.has(id)) forget(id);
  else if (status) follow(id, status);
});

// With access to pages, a redirect can be told from a navigation without waiting.
chrome.webNavigation?.onCommitted.addListener(({ tabId, frameId, url, transitionType, transitionQualifiers }) => {
  const state = landing.get(tabId);
  if (!state || frameId !== 0 || url === "about:blank") return;
  if (state.arrived && transitionType !== "reload" && !transitionQualifiers.includes("client_redirect")) forget(tabId);
  state.arrived = true;
});

chrome.tabs.onRemoved.addListener((id) => landing.delete(id));
chrome.tabs.onReplaced.addListener((_, old) => landing.delete(old));
