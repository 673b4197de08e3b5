// Notes the tabs that close while no hub is there to archive them, for the next hub to collect.

import { switchedOff } from "./backup.js";
import { onExtras, summaries } from "./extras.js";
import { log } from "./log.js";
import { run } from "./run.js";

const KEY = "closed ";
const KEPT_BYTES = 3_000_000;
const MAX_URL = 30_000;
// Chrome takes a tab's group and pin away this shortly before it closes the tab.
const CLOSING_MS = 200;
// A hub that has gone may have missed this much.
const DOUBT_MS = 10_000;

/** @typedef {{tab: chrome.tabs.Tab, before?: chrome.tabs.Tab, loosened?: number, restored?: import("./extras.js").Page}} Known */

/** @type {Map<number | undefined, Known>} */
const tabs = new Map();
/** @type {Map<number, chrome.tabGroups.TabGroup>} */
const groups = new Map();
/** @type {{time: string}[]} */
let unstored = [];
let hubArchives = false;
let queue = Promise.resolve();

/** @param {chrome.tabs.Tab} tab */
function note(tab) {
  if (tab.incognito) return;
  const known = tabs.get(tab.id) ?? { tab };
  if ((known.tab.groupId !== -1 && tab.groupId === -1) || (known.tab.pinned && !tab.pinned)) {
    known.before = known.tab;
    known.loosened = Date.now();
  }
  known.tab = { ...tab, favIconUrl: undefined };
  tabs.set(tab.id, known);
}

/** @type {(id: unknown, extras: unknown) => void} */
function noteExtras(id, extras) {
  const known = tabs.get(Number(id));
  if (known) known.restored = Object(extras).restored;
}

/** @param {chrome.tabGroups.TabGroup} group */
const noteGroup = (group) => groups.set(group.id, group);

/** @param {Known} known */
function record({ tab, before, loosened = 0, restored }) {
  const { groupId, pinned } = before && Date.now() - loosened < CLOSING_MS ? before : tab;
  const url = URL.parse(restored?.url ?? (tab.url || tab.pendingUrl || ""));
  if (!url || url.href.length > MAX_URL) return undefined;
  url.username = "";
  url.password = "";
  const { windowId, index } = tab;
  return { url: url.href, title: restored?.title || tab.title, time: new Date().toISOString(), windowId, index, pinned, group: groups.get(groupId) };
}

const keys = async () => (await chrome.storage.local.getKeys()).filter((key) => key.startsWith(KEY)).sort();

/** @param {() => Promise<unknown>} task */
function inTurn(task) {
  queue = queue.then(task).then(
    () => {},
    (error) => log("error", `noting the closed tabs failed: ${error}`),
  );
  return queue;
}

async function store() {
  if (hubArchives || unstored.length === 0) return;
  const closed = unstored;
  unstored = [];
  const stored = await keys();
  if (await switchedOff("no-archive")) return chrome.storage.local.remove(stored);
  const key = KEY + String(Number(stored.at(-1)?.slice(KEY.length) ?? 0) + 1).padStart(9, "0");
  if ((await chrome.storage.local.getBytesInUse(stored)) > KEPT_BYTES) {
    await chrome.storage.local.remove(stored.slice(0, 1 + stored.length / 10));
  }
  const thisRun = await run;
  await chrome.storage.local.set({ [key]: closed.map((tab) => ({ ...tab, run: thisRun })) });
}

const doubtful = (/** @type {{time: string}} */ { time }) => Date.now() - Date.parse(time) < DOUBT_MS;

chrome.tabs.onCreated.addListener(note);
chrome.tabs.onUpdated.addListener((_id, _change, tab) => note(tab));
chrome.tabs.onAttached.addListener((id, { newWindowId, newPosition }) => {
  Object.assign(tabs.get(id)?.tab ?? {}, { windowId: newWindowId, index: newPosition });
});
chrome.tabs.onReplaced.addListener((id, old) => {
  const known = tabs.get(old);
  tabs.delete(old);
  if (known && !tabs.has(id)) tabs.set(id, known);
});
chrome.tabs.onRemoved.addListener((id) => {
  const known = tabs.get(id);
  tabs.delete(id);
  const closed = known && record(known);
  if (!closed) return;
  if (hubArchives && !doubtful(unstored[0] ?? closed)) unstored = unstored.filter(doubtful);
  unstored.push(closed);
  if (!hubArchives) inTurn(store);
});
chrome.tabGroups.onCreated.addListener(noteGroup);
chrome.tabGroups.onUpdated.addListener(noteGroup);
onExtras.addListener(noteExtras);

async function readOpenTabs() {
  for (const tab of await chrome.tabs.query({})) {
    if (!tabs.has(tab.id)) note(tab);
  }
  for (const group of await chrome.tabGroups.query({}).catch(() => [])) noteGroup(group); // It fails with no normal window.
  for (const [id, extras] of Object.entries(await summaries())) noteExtras(id, extras);
}
readOpenTabs();

/** Hands the job to a hub, and returns the tabs that closed before. */
export async function closed() {
  await inTurn(store);
  hubArchives = true;
  return Object.values(await chrome.storage.local.get(await keys())).flat();
}

/** Forgets the tabs that the hub has archived. */
export function dropClosed() {
  unstored = [];
  return inTurn(async () => chrome.storage.local.remove(await keys()));
}

/** Takes the job up again when the hub has gone. */
export function noteClosedTabs() {
  hubArchives = false;
  unstored = unstored.filter(doubtful);
  inTurn(store);
}
