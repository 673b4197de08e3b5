// The fixed functions that may run in a page. They only read, in the
// extension's own isolated world.

/** @type {Map<string, () => unknown>} */
const functions = new Map([["probe", () => ({ url: location.href })]]);

/** @param {{function: string, tabId: number}} request */
export async function runInPage(request) {
  const func = functions.get(request.function);
  if (!func) throw new Error(`there is no page function "${request.function}"`);
  const [frame] = await chrome.scripting.executeScript({ target: { tabId: request.tabId }, func, injectImmediately: true });
  if (!frame?.result) throw new Error("the page gave no answer");
  return frame.result;
}
