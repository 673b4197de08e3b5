// What Chrome does not say about a tab. It is kept here, and not in the hub,
// because it must be followed while no hub runs. It lasts as long as the run.
import { newEvent } from "./event.js";

const KEY = "tab ";

/** @typedef {{url: string, title?: string}} Page */
/**
 * @typedef {object} Extras
 * @property {number} [used] When the tab was last shown or left.
 * @property {number} [opened] When the tab was made.
 * @property {number} [opener] The tab that opened it, which Chrome soon forgets.
 * @property {Record<string, "person" | "debugger">} [typed] Who typed into each document that holds text.
 * @property {Page} [restored] The page that it was reopened for, until the person uses it.
 * @property {boolean} [touched] The person has clicked or typed in it since it was reopened.
 * @property {boolean} [asleep] It was made asleep, and has not woken yet.
 * @property {number} [shownIn] The window that shows it.
 */

/** @type {Promise<Map<number, Extras>>} */
const tabs = chrome.storage.session.get(null).then((stored) => {
  const entries = Object.entries(stored).filter(([key]) => key.startsWith(KEY));
  return new Map(entries.map(([key, extras]) => [Number(key.slice(KEY.length)), /** @type {Extras} */ (extras)]));
});

/** Fires with a tab's id and its summary. */
export const onExtras = newEvent();

/** @type {Set<number>} */
const unsaved = new Set();

/** @param {number} id */
function saveSoon(id) {
  if (unsaved.size === 0) setTimeout(save);
  unsaved.add(id);
}

async function save() {
  const all = await tabs;
  const ids = [...unsaved];
  unsaved.clear();
  const [open, closed] = [ids.filter((id) => all.has(id)), ids.filter((id) => !all.has(id))];
  if (open.length > 0) chrome.storage.session.set(Object.fromEntries(open.map((id) => [KEY + id, all.get(id)])));
  if (closed.length > 0) chrome.storage.session.remove(closed.map((id) => KEY + id));
}

/**
 * What the hub is told of a tab.
 * @param {Extras} extras
 */
function summary({ used, opened, opener, typed, restored, asleep }) {
  const typists = Object.values(typed ?? {});
  return { used, opened, opener, restored: asleep ? undefined : restored, typedBy: typists.includes("person") ? "person" : typists[0] };
}

/**
 * Edits a tab's extras, and tells the hub if that is news.
 * @param {number} id
 * @param {(extras: Extras) => void} edit
 */
export async function update(id, edit) {
  const all = await tabs;
  const extras = all.get(id) ?? {};
  const [stored, told] = [JSON.stringify(extras), JSON.stringify(summary(extras))];
  edit(extras);
  if (JSON.stringify(extras) === stored) return;
  all.set(id, extras);
  saveSoon(id);
  if (JSON.stringify(summary(extras)) !== told) onExtras.emit(id, summary(extras));
}

/** Returns every tab's summary, by id. */
export async function summaries() {
  return Object.fromEntries(Array.from(await tabs, ([id, extras]) => [id, summary(extras)]));
}

/**
 * Takes in what was known of tabs before a restart or a reload, unless it knows better.
 * @param {Record<string, Extras>} earlier
 */
export async function inherit(earlier) {
  for (const [id, { used, opened, opener, restored }] of Object.entries(earlier)) {
    await update(Number(id), (extras) => {
      extras.used ??= used;
      extras.opened ??= opened;
      extras.opener ??= opener;
      extras.restored ??= restored;
    });
  }
}

/** Reports whether this is the first time that it is asked since the extras were last emptied. */
export async function isFresh() {
  const { asked } = await chrome.storage.session.get("asked");
  if (!asked) await chrome.storage.session.set({ asked: true });
  return !asked;
}

/**
 * Stamps the tabs that a window shows and those that it showed until now. The hub
 * does the same from the same event, so it is not told.
 * @param {{windowId: number, tabIds: number[]}} shown
 */
async function stamp({ windowId, tabIds }) {
  const now = Date.now();
  const all = await tabs;
  for (const id of tabIds) all.set(id, all.get(id) ?? {});
  for (const [id, extras] of all) {
    if (extras.shownIn !== windowId && !tabIds.includes(id)) continue;
    extras.used = now;
    extras.shownIn = tabIds.includes(id) ? windowId : undefined;
    saveSoon(id);
  }
}

chrome.tabs.onHighlighted.addListener(stamp);

/** A tab that is younger than this, in milliseconds, cannot have been clicked in. */
const TOO_YOUNG_TO_OPEN = 300;

// The hub notes the time from the same event, so it is told only of an opener.
chrome.tabs.onCreated.addListener(async ({ id = 0, openerTabId, pendingUrl = "" }) => {
  const opened = Date.now();
  const all = await tabs;
  all.set(id, { ...all.get(id), opened });
  saveSoon(id);
  // Chrome also names as openers the tab that was in front of a new, empty one, and the one before
  // each of several that open at once. One that was given to tabs.create is set after the event.
  const young = openerTabId && opened - (all.get(openerTabId)?.opened ?? 0) < TOO_YOUNG_TO_OPEN;
  if (young || pendingUrl.includes("://newtab")) return;
  const opener = openerTabId ?? (await chrome.tabs.get(id).catch(() => undefined))?.openerTabId;
  if (opener && all.has(id)) update(id, (extras) => Object.assign(extras, { opener }));
});
chrome.tabs.query({ highlighted: true }).then((shown) => {
  for (const { id = 0, windowId } of shown) {
    update(id, (extras) => {
      extras.shownIn = windowId;
    });
  }
});

chrome.tabs.onRemoved.addListener(async (id) => {
  (await tabs).delete(id);
  saveSoon(id);
});

chrome.tabs.onReplaced.addListener(async (id, old) => {
  const all = await tabs;
  const extras = all.get(old);
  if (!extras) return;
  all.delete(old);
  all.set(id, extras);
  saveSoon(old);
  saveSoon(id);
});
