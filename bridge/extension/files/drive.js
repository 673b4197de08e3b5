// Runs one step of a page action in one document. The hub decides which documents it may run in.
import { making } from "./asleep.js";
import { installControls } from "./controls.js";
import { installOutline } from "./outline.js";
import { installTarget } from "./target.js";
import { noteCommand } from "./typing.js";

/**
 * What the extension keeps in a document's isolated world.
 * @typedef {object} Scope
 * @property {ReturnType<typeof installControls>} [tabtillerControls]
 * @property {Record<string, (argument: never) => unknown>} [tabtillerSteps]
 * @property {{admits: (event: Event) => boolean}} [tabtillerAim] Set while input is meant for this document.
 * @property {() => unknown} [tabtillerGuarding]
 */

/**
 * Runs in the page. It returns null if the steps are not installed there, or the token is another's:
 * given the id of a document that has just gone to its cache, Chrome runs a script in the next one.
 * @param {string} name
 * @param {unknown} argument
 * @param {string} token
 */
async function runStep(name, argument, token) {
  const scope = /** @type {Scope} */ (globalThis);
  const step = scope.tabtillerSteps?.[name];
  if (!step || (token && token !== scope.tabtillerControls?.token)) return null;
  try {
    return { value: await step(/** @type {never} */ (argument)) };
  } catch (error) {
    return { error: String(Object(error).message) };
  }
}

/** @param {{tabId: number, documentId?: string, token?: string, step: string, argument?: unknown}} request */
export async function drive({ tabId, documentId, token = "", step, argument = {} }) {
  if (making.has(tabId)) throw new Error("the tab shows only a stand-in");
  const where = { target: documentId ? { tabId, documentIds: [documentId] } : { tabId }, injectImmediately: true };
  const run = () => chrome.scripting.executeScript({ ...where, func: runStep, args: [step, argument, token] });
  const running = run();
  if (step === "insert") noteCommand(tabId, running);
  let [answer] = await running;
  if (!answer?.result && !token) {
    const installing = [installControls, installOutline, installTarget].map((func) => chrome.scripting.executeScript({ ...where, func: /** @type {() => void} */ (func) }));
    await Promise.all(installing);
    [answer] = await run();
  }
  if (!answer?.result) throw new Error("the page gave no answer");
  return { documentId: answer.documentId, ...answer.result };
}
