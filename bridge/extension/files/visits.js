// Tells when the person has gone to another page, which the backups count as work.
// A page that reloads, redirects or rewrites its own address is no sign of anyone.
import { newEvent } from "./event.js";

/** Fires with the tab's id. */
export const onVisit = newEvent();

/** @param {chrome.tabs.Tab} tab */
function visited({ id, active, audible, incognito }) {
  if (active && !audible && !incognito) onVisit.emit(id);
}

/** Without access to pages, a visit can only be told by its leading to another host. */
async function followHosts() {
  /** @type {Map<number | undefined, string | undefined>} */
  const hosts = new Map();
  const hostOf = (url = "") => URL.parse(url)?.host;
  chrome.tabs.onRemoved.addListener((id) => hosts.delete(id));
  chrome.tabs.onUpdated.addListener((id, { url }, tab) => {
    if (!url || hosts.get(id) === hostOf(url)) return;
    hosts.set(id, hostOf(url));
    visited(tab);
  });
  for (const { id, url } of await chrome.tabs.query({})) {
    if (!hosts.has(id)) hosts.set(id, hostOf(url));
  }
}

if (chrome.webNavigation) {
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, transitionType, transitionQualifiers }) => {
    if (frameId !== 0 || transitionType === "reload" || transitionQualifiers.includes("client_redirect")) return;
    chrome.tabs.get(tabId).then(visited, () => {}); // It has closed.
  });
} else {
  followHosts();
}
