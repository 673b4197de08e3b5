// Who this browser is: an id that lasts, and the id of its present run.

import { FILES } from "./build.js";
import { drain } from "./calls.js";
import { lineage, run } from "./run.js";

const PROTOCOL = 1;
const KEPT_REPLACEMENTS = 5000;

/** Draws and stores the browser's id: at first, and when a copy of the profile has the same. */
export async function newID() {
  const id = crypto.randomUUID();
  await chrome.storage.local.set({ id });
  return id;
}

/** @type {Promise<[number, number][]>} */
const replaced = chrome.storage.session.get("replaced").then((stored) => (Array.isArray(stored.replaced) ? stored.replaced : []));
let saving = false;

/**
 * Remembers that a tab got a new id, for a hub that was not there to see it.
 * @param {number} id
 * @param {number} old
 */
export async function noteReplacement(id, old) {
  const list = await replaced;
  list.push([old, id]);
  list.splice(0, list.length - KEPT_REPLACEMENTS);
  if (saving) return;
  saving = true;
  setTimeout(() => {
    saving = false;
    chrome.storage.session.set({ replaced: list });
  }, 20);
}

/** Describes the browser and this extension to the hub. */
export async function about() {
  await drain();
  const agent = /** @type {{userAgentData?: {brands: {brand: string, version: string}[]}}} */ (/** @type {unknown} */ (navigator));
  const brands = (agent.userAgentData?.brands ?? []).filter(({ brand }) => !/not.*brand/i.test(brand));
  const { brand, version } = brands.find((b) => b.brand !== "Chromium") ?? brands[0] ?? { brand: "Browser", version: "" };
  return {
    protocol: PROTOCOL,
    files: FILES,
    id: (await chrome.storage.local.get("id")).id ?? (await newID()),
    run: await run,
    lineage: await lineage(),
    brand: brand.replace(/^(Google|Microsoft) /, ""),
    version,
    pages: "scripting" in chrome,
    keepsExtras: true,
    archives: true,
    replaced: await replaced,
  };
}
