// Follows the open tabs, since Chrome says nothing about a tab once it has closed. They are
// also in storage.session, for a worker that is woken by the close.

import { newEvent } from "./event.js";
import { onExtras, summaries } from "./extras.js";
import { log } from "./log.js";

const KEY = "open ";
const SAVE_MS = 500;
const MAX_URL = 30_000;
// Chrome takes a tab's group and pin away this shortly before it closes the tab.
const CLOSING_MS = 200;

/** @typedef {{url: string, title?: string, windowId: number, index: number, groupId: number, pinned: boolean}} Tab */
/** @typedef {{tab: Tab, before?: Tab, loosened?: number, restored?: import("./extras.js").Page}} Known */

/** Fires with the record of a tab that has closed. */
export const onClosed = newEvent();

/** @type {Map<number, Known>} */
const tabs = new Map();
/** @type {{groups: Record<number, chrome.tabGroups.TabGroup>, names: Record<number, string>}} */
const places = { groups: {}, names: {} };
/** @type {Set<number>} */
const unsaved = new Set();
let due = false;

const loaded = chrome.storage.session.get(null).then((stored) => {
  Object.assign(places, stored.places);
  for (const [key, known] of Object.entries(stored)) {
    if (key.startsWith(KEY)) tabs.set(Number(key.slice(KEY.length)), /** @type {Known} */ (known));
  }
  return [...tabs.keys()];
});

/** Stores what has changed. */
export function saveOpenTabs() {
  const ids = [...unsaved];
  unsaved.clear();
  due = false;
  const open = ids.filter((id) => tabs.has(id)).map((id) => [KEY + id, tabs.get(id)]);
  chrome.storage.session.set({ ...Object.fromEntries(open), places }).catch((error) => log("error", `noting the open tabs failed: ${error}`));
}

/** @param {number} [id] A tab that has changed. */
function saveSoon(id) {
  if (id !== undefined) unsaved.add(id);
  if (!due) setTimeout(saveOpenTabs, SAVE_MS);
  due = true;
}

/**
 * The ids that are about to be removed from the storage.
 * @type {number[]}
 */
const dropped = [];

/**
 * Stops following a tab. That is stored at once, or the next worker would report it again.
 * @param {number} id
 */
function drop(id) {
  const known = tabs.get(id);
  tabs.delete(id);
  if (dropped.length === 0) setTimeout(() => chrome.storage.session.remove(dropped.splice(0).map((gone) => KEY + gone)));
  dropped.push(id);
  return known;
}

/** @param {chrome.tabs.Tab} tab */
function note({ id = 0, incognito, url, pendingUrl, title, windowId, index, groupId, pinned }) {
  const address = url || pendingUrl || "";
  if (incognito) return;
  const tab = { url: address.length > MAX_URL ? "" : address, title, windowId, index, groupId, pinned };
  const known = tabs.get(id) ?? { tab };
  if ((known.tab.groupId !== -1 && groupId === -1) || (known.tab.pinned && !pinned)) {
    known.before = known.tab;
    known.loosened = Date.now();
  }
  known.tab = tab;
  tabs.set(id, known);
  saveSoon(id);
}

/** @type {(id: unknown, extras: unknown) => void} */
function noteExtras(id, extras) {
  const known = tabs.get(Number(id));
  const { restored } = Object(extras);
  if (!known || known.restored === restored) return;
  known.restored = restored;
  saveSoon(Number(id));
}

/** @param {chrome.tabGroups.TabGroup} group */
function noteGroup(group) {
  places.groups[group.id] = group;
  saveSoon();
}

/** @param {number} id */
function noteClosed(id) {
  const known = drop(id);
  if (!known) return;
  const { tab, before, loosened = 0, restored } = known;
  const { groupId, pinned } = before && Date.now() - loosened < CLOSING_MS ? before : tab;
  const url = URL.parse(restored?.url ?? tab.url);
  if (!url || url.href.length > MAX_URL) return;
  url.username = "";
  url.password = "";
  const { windowId, index } = tab;
  const place = { windowId, window: places.names[windowId], index, pinned, group: places.groups[groupId] };
  onClosed.emit({ url: url.href, title: restored?.title || tab.title, time: new Date().toISOString(), ...place });
}

/**
 * @param {number} id
 * @param {chrome.tabs.OnAttachedInfo} place
 */
function noteAttached(id, { newWindowId, newPosition }) {
  Object.assign(tabs.get(id)?.tab ?? {}, { windowId: newWindowId, index: newPosition });
  saveSoon(id);
}

/**
 * @param {number} id
 * @param {number} old
 */
function noteReplaced(id, old) {
  const known = drop(old);
  if (known && !tabs.has(id)) tabs.set(id, known);
  saveSoon(id);
}

// The event that wakes the worker must wait for what the last one knew.
chrome.tabs.onCreated.addListener((tab) => loaded.then(() => note(tab)));
chrome.tabs.onUpdated.addListener((_id, _change, tab) => loaded.then(() => note(tab)));
chrome.tabs.onAttached.addListener((id, place) => loaded.then(() => noteAttached(id, place)));
chrome.tabs.onReplaced.addListener((id, old) => loaded.then(() => noteReplaced(id, old)));
chrome.tabs.onRemoved.addListener((id) => loaded.then(() => noteClosed(id)));
chrome.tabGroups.onCreated.addListener((group) => loaded.then(() => noteGroup(group)));
chrome.tabGroups.onUpdated.addListener((group) => loaded.then(() => noteGroup(group)));
onExtras.addListener(noteExtras);

async function catchUp() {
  const earlier = await loaded;
  const open = await chrome.tabs.query({});
  const ids = new Set(open.map(({ id }) => id));
  for (const id of earlier) {
    if (!ids.has(id)) noteClosed(id);
  }
  for (const tab of open) note(tab);
  for (const group of await chrome.tabGroups.query({}).catch(() => [])) noteGroup(group); // It fails with no normal window.
  for (const [id, extras] of Object.entries(await summaries())) noteExtras(id, extras);
}

/** Settles once the tabs that closed before this worker started have been reported. */
export const caughtUp = catchUp().catch((error) => log("error", `reading the open tabs failed: ${error}`));

/**
 * Takes the names that the hub has for the windows.
 * @param {Record<number, string> | null} names
 */
export async function nameWindows(names) {
  await caughtUp;
  places.names = names ?? {};
  saveOpenTabs();
}
