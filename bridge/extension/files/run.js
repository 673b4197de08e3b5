// The id of the browser's run, within which tab ids keep their meaning.
//
// storage.session holds it, but Chrome also empties that when the extension is
// reloaded. So a copy lies in storage.local, and is taken up only if Chrome says
// that this is a reload and a tab of that run is still there, untouched.

// How long Chrome may take to say why the worker started, and to add that the
// browser has just started too.
const REASON_MS = 2000;
const STARTUP_MS = 200;
const WITNESS_MS = 500;
const KEPT_RUNS = 30;

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

let started = false;
chrome.runtime.onStartup.addListener(() => {
  started = true;
});
/** @type {Promise<boolean>} */
const reloaded = new Promise((resolve) => chrome.runtime.onInstalled.addListener(({ reason }) => resolve(reason === "update")));

/**
 * Ids alone can come again after a crash, but not with the same moment of showing.
 * @param {chrome.tabs.Tab} tab
 */
const mark = (tab) => `${tab.windowId} ${tab.id} ${tab.lastAccessed}`;

/** @param {string} id */
async function keep(id) {
  const tabs = (await Promise.all([chrome.tabs.query({ index: 0 }), chrome.tabs.query({ active: true })])).flat();
  await chrome.storage.local.set({ run: id, witnesses: tabs.filter((tab) => !tab.incognito && tab.lastAccessed).map(mark) });
}

/** Returns the run from before a reload, if that is what this is. */
async function recover() {
  const { run: id, witnesses } = await chrome.storage.local.get(["run", "witnesses"]);
  if (typeof id !== "string" || !Array.isArray(witnesses)) return undefined;
  if (!(await chrome.tabs.query({})).some((tab) => witnesses.includes(mark(tab)))) return undefined;
  if (!(await Promise.race([reloaded, pause(REASON_MS)]))) return undefined;
  await pause(STARTUP_MS);
  return started ? undefined : id;
}

/**
 * Returns this profile's latest runs, oldest first. They tell it from a copy of it,
 * which has the same id.
 * @returns {Promise<string[]>}
 */
export async function lineage() {
  const { runs, run: last } = await chrome.storage.local.get(["runs", "run"]);
  if (Array.isArray(runs)) return runs;
  return typeof last === "string" ? [last] : [];
}

async function find() {
  const stored = (await chrome.storage.session.get("run")).run;
  if (typeof stored === "string") return stored;
  const id = (await recover()) ?? crypto.randomUUID();
  const runs = [...(await lineage()).filter((other) => other !== id), id].slice(-KEPT_RUNS);
  await chrome.storage.session.set({ run: id });
  // With a full disk, a reload only counts as a restart.
  await chrome.storage.local.set({ runs }).catch(() => {});
  keep(id).catch(() => {});
  return id;
}

export const run = find();

let due = false;

/** Notes soon which tabs can vouch for the run. */
export async function renewWitnesses() {
  if (due) return;
  due = true;
  await pause(WITNESS_MS);
  due = false;
  await keep(await run);
}
