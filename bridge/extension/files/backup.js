// While no hub backs the tabs up, keeps a small copy of them for the next hub to
// collect. A copy ends with the browser's run, or with its last window.
import { summaries } from "./extras.js";
import { log } from "./log.js";
import { run } from "./run.js";
import { onVisit } from "./visits.js";

const KEY = "copy ";
const DELAY_MS = 1000;
const KEPT_COPIES = 10;
const KEPT_WINDOWS = 50;
const KEPT_TABS = 2000;
// A copy with no more pages than this is of a start in which nothing was done.
const FEW_PAGES = 3;

/** @typedef {Awaited<ReturnType<typeof read>>} State */
/**
 * @typedef {object} Copy
 * @property {string} run
 * @property {number} time
 * @property {State} open
 * @property {State[]} closed The windows that were closed since the person last worked.
 * @property {State[]} opened Each window that gained a page, with all the tabs that it was seen with.
 * @property {boolean} worked
 * @property {number} visits
 */

let hubBacksUp = false;
let hadHub = false;
let due = false;
/** What has happened since the last copy. */
const news = { worked: false, visits: 0, closedTabs: new Set(), closedWindows: new Set(), closedForGood: new Set() };
/** Changes to the stored copies, one after the other. */
let queue = Promise.resolve();

/**
 * @template T
 * @param {() => Promise<T>} task
 */
function inTurn(task) {
  const result = queue.then(task);
  queue = result.then(
    () => {},
    (error) => log("error", `the copy of the tabs failed: ${error}`),
  );
  return result;
}

/** Returns the stored copies' keys, oldest first. */
async function keys() {
  return (await chrome.storage.local.getKeys()).filter((key) => key.startsWith(KEY)).sort();
}

/** @returns {Promise<[string, Copy][]>} */
async function load() {
  const names = await keys();
  const stored = await chrome.storage.local.get(names);
  return names.map((key) => [key, /** @type {Copy} */ (stored[key])]);
}

/**
 * Reports whether the config forbids a kind of copy. The hub and `setup` leave a file to say so.
 * @param {"no-backups" | "no-archive"} file
 */
export async function switchedOff(file) {
  const marked = await fetch(chrome.runtime.getURL(file)).catch(() => undefined);
  return Boolean(marked?.ok || (await chrome.storage.local.get("noBackups")).noBackups);
}

async function read() {
  const [everything, groups, all] = await Promise.all([
    chrome.windows.getAll({ populate: true, windowTypes: ["normal", "popup", "app"] }),
    chrome.tabGroups.query({}).catch(() => []), // It fails with no normal window.
    summaries(),
  ]);
  /** @type {Record<number, import("./extras.js").Extras>} */
  const extras = {};
  const windows = everything
    .filter((window) => !window.incognito && window.tabs?.length)
    .map(({ id, type, state, left, top, width, height, tabs = [] }) => ({
      ...{ id, type, state, left, top, width, height },
      tabs: tabs.map(({ id = 0, windowId, groupId, url, pendingUrl, title, status, pinned, active, lastAccessed }) => {
        extras[id] = { used: all[id]?.used, restored: all[id]?.restored };
        return { id, windowId, groupId, url, pendingUrl, title, status, pinned, active, lastAccessed };
      }),
    }));
  return { windows, extras, groups: groups.filter((group) => windows.some(({ id }) => id === group.windowId)) };
}

/**
 * Returns the part of a state that is in some windows.
 * @param {State} state
 * @param {(id?: number) => boolean} keep
 * @returns {State[]}
 */
function windowsOf({ windows, groups, extras }, keep) {
  return windows
    .filter(({ id }) => keep(id))
    .map((window) => ({
      windows: [window],
      groups: groups.filter(({ windowId }) => windowId === window.id),
      extras: Object.fromEntries(window.tabs.map(({ id }) => [id, extras[id]])),
    }));
}

/** @param {State} state */
const pagesIn = ({ windows }) => windows.flatMap(({ tabs }) => tabs).filter(({ url, pendingUrl }) => /^(?!about:blank|\w+:\/\/new-?tab)./.test(pendingUrl || url || ""));

/**
 * Adds to a copy's opened windows the tabs that are new since its last state. The hub
 * tells by them what the browser brought back, even if that has been closed since.
 * @param {Copy} copy
 * @param {State} open
 */
function noteOpened(copy, open) {
  const known = new Set(pagesIn(copy.open).map(({ id }) => id));
  for (const state of windowsOf(open, () => true)) {
    const added = pagesIn(state).filter(({ id }) => !known.has(id));
    if (added.length === 0) continue;
    const earlier = copy.opened.find(({ windows }) => windows[0].id === state.windows[0].id);
    if (!earlier) {
      if (copy.opened.length < KEPT_WINDOWS) copy.opened.push(state);
      continue;
    }
    const others = earlier.windows[0].tabs.filter((tab) => !added.some(({ id }) => id === tab.id));
    earlier.windows[0].tabs = [...others, ...added].slice(0, KEPT_TABS);
    for (const { id } of added) earlier.extras[id] = state.extras[id];
  }
}

/**
 * Brings a copy up to date with the browser and the news.
 * @param {Copy} copy
 * @param {State} open
 * @param {typeof news} since
 */
function advance(copy, open, since) {
  const has = (/** @type {State} */ state, /** @type {number | undefined} */ id) => state.windows.some((window) => window.id === id);
  const stillOpen = new Set(open.windows.flatMap(({ tabs }) => tabs.map(({ id }) => id)));
  // A window that has gone with no event went with the browser.
  const closed = windowsOf(copy.open, (id) => !has(open, id) && !since.closedForGood.has(id));
  for (const { windows } of closed) windows[0].tabs = windows[0].tabs.filter(({ id }) => !stillOpen.has(id) && !since.closedTabs.has(id));
  copy.closed = [...(since.worked ? [] : copy.closed), ...closed].slice(-KEPT_WINDOWS);
  noteOpened(copy, open);
  copy.worked ||= since.worked;
  copy.visits += since.visits;
  copy.time = Date.now();
  copy.open = open;
}

async function save() {
  if (hubBacksUp) return;
  if (await switchedOff("no-backups")) return chrome.storage.local.remove(await keys());
  const open = await read();
  const since = structuredClone(news);
  forgetNews();
  const [stored, thisRun] = [await keys(), await run];
  let key = stored.at(-1) ?? "";
  let copy = /** @type {Copy | undefined} */ ((await chrome.storage.local.get(key))[key]);
  if (copy?.run !== thisRun || copy.open.windows.length === 0) {
    if (open.windows.length === 0) return;
    key = KEY + String(Number(key.slice(KEY.length)) + 1).padStart(9, "0");
    // A hub that has gone saw these windows open, so they need not be told of again.
    copy = { run: thisRun, time: 0, open: hadHub ? open : { windows: [], groups: [], extras: {} }, closed: [], opened: [], worked: false, visits: 0 };
    if (stored.length >= KEPT_COPIES) await dropOne(key);
  }
  hadHub = false;
  advance(copy, open, since);
  for (;;) {
    try {
      return await chrome.storage.local.set({ [key]: copy });
    } catch (error) {
      if (!(await dropOne(key))) throw error;
    }
  }
}

/**
 * Makes room by dropping the oldest copy of an empty start, so that many of those do
 * not push out a full day, or else the oldest of all. It reports whether there was one.
 * @param {string} spared
 */
async function dropOne(spared) {
  const others = (await load()).filter(([key]) => key !== spared);
  const dropped = others.find(([, { open, closed }]) => [open, ...closed].flatMap(pagesIn).length <= FEW_PAGES) ?? others[0];
  if (dropped) await chrome.storage.local.remove(dropped[0]);
  return Boolean(dropped);
}

function forgetNews() {
  Object.assign(news, { worked: false, visits: 0, closedTabs: new Set(), closedWindows: new Set(), closedForGood: new Set() });
}

function changed() {
  if (hubBacksUp || due) return;
  due = true;
  setTimeout(() => {
    due = false;
    inTurn(save);
  }, DELAY_MS);
}

function worked() {
  if (hubBacksUp) return;
  news.worked = true;
  news.closedForGood = new Set(news.closedWindows);
  changed();
}

// The same events count as work in the hub.
for (const event of [chrome.tabs.onCreated, chrome.tabs.onAttached, chrome.tabGroups.onCreated]) event.addListener(worked);
for (const event of [chrome.tabs.onActivated, chrome.tabs.onMoved, chrome.tabGroups.onUpdated, chrome.windows.onBoundsChanged, chrome.windows.onRemoved]) event.addListener(changed);
chrome.tabs.onUpdated.addListener((_, { url, pinned, status, groupId }, tab) => {
  if (hubBacksUp || tab.incognito) return;
  if (pinned) worked();
  else if (url || status || (groupId ?? pinned) !== undefined) changed();
});
onVisit.addListener(() => {
  if (!hubBacksUp) news.visits++;
  worked();
});
chrome.tabs.onRemoved.addListener((id, { windowId, isWindowClosing }) => {
  if (hubBacksUp) return;
  if (isWindowClosing) news.closedWindows.add(windowId);
  else news.closedTabs.add(id);
  changed();
});

/** Returns the copies, oldest first. The hub reads what is open now by itself. */
export function copies() {
  return inTurn(async () => {
    if (due) await save().catch(() => {}); // The older ones are still worth having.
    const all = (await load()).map(([, copy]) => copy);
    const last = all.at(-1);
    const present = last?.run === (await run) && last.open.windows.length > 0;
    return present ? [...all.slice(0, -1), { ...last, open: undefined }] : all;
  });
}

/**
 * Hands the job to a hub that has stored the copies.
 * @param {{on: boolean}} backups Whether the config wants any.
 */
export function handOver({ on }) {
  hubBacksUp = true;
  hadHub = true;
  forgetNews();
  return inTurn(async () => {
    await chrome.storage.local.set({ noBackups: !on });
    await chrome.storage.local.remove(await keys());
  });
}

/** Takes the job up, at the start and whenever the hub has gone. */
export function takeOver() {
  hubBacksUp = false;
  inTurn(save).catch(() => {}); // It is in the log.
}
