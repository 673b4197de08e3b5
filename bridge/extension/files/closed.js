// Notes the tabs that close while no hub is there to archive them, for the next hub to collect.

import { switchedOff } from "./backup.js";
import { log } from "./log.js";
import { caughtUp, onClosed, saveOpenTabs } from "./open.js";
import { run } from "./run.js";

const KEY = "closed ";
const KEPT_BYTES = 3_000_000;
// A hub that has gone may have missed this much.
const DOUBT_MS = 10_000;

/** @type {{time: string}[]} */
let unstored = [];
let hubArchives = false;
let queue = Promise.resolve();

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

onClosed.addListener((tab) => {
  const closed = /** @type {{time: string}} */ (tab);
  if (hubArchives && !doubtful(unstored[0] ?? closed)) unstored = unstored.filter(doubtful);
  unstored.push(closed);
  if (!hubArchives) inTurn(store);
});

/** Hands the job to a hub, and returns the tabs that closed before. */
export async function closed() {
  await caughtUp;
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
  saveOpenTabs();
  unstored = unstored.filter(doubtful);
  inTurn(store);
}
