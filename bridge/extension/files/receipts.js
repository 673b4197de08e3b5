// The ids of what the hub's calls made, for a hub that was gone before the answer.

const KEPT = 2000;
const SAVE_MS = 20;

/** @typedef {{id?: number, windowId?: number, tabs?: Made[], tab?: Made, window?: Made}} Made */

/** @type {Promise<object[]>} */
export const receipts = chrome.storage.session.get("receipts").then((stored) => (Array.isArray(stored.receipts) ? stored.receipts : []));

let saving = false;

/**
 * Reads the answer of a call that opens a tab or a window, or makes a group.
 * @param {unknown} answer
 */
export function idsIn(answer) {
  if (typeof answer === "number") return { group: answer };
  const result = /** @type {Made | undefined} */ (answer);
  const made = result?.tab ?? result?.window ?? result;
  return { tab: made?.tabs?.[0]?.id ?? made?.id, window: made?.windowId ?? made?.id };
}

/**
 * @param {object} receipt What the hub called the things that it asked for.
 * @param {unknown} answer
 */
export async function keep(receipt, answer) {
  const list = await receipts;
  list.push({ ...receipt, made: idsIn(answer) });
  list.splice(0, list.length - KEPT);
  if (saving) return;
  saving = true;
  setTimeout(() => {
    saving = false;
    chrome.storage.session.set({ receipts: list });
  }, SAVE_MS);
}
