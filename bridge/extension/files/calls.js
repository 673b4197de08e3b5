// Any chrome.* call by name.
import * as asleep from "./asleep.js";
import { inherit } from "./extras.js";
import { idsIn, keep } from "./receipts.js";
import { forget, remember } from "./restored.js";
import { noteCommand } from "./typing.js";

// A close does not end while its page asks whether to leave.
const DRAIN_MS = 2000;

/** @typedef {(...args: unknown[]) => unknown} Callable */
/**
 * @typedef {object} Call
 * @property {string} method
 * @property {unknown[]} [args]
 * @property {boolean} [callback] The method answers through a callback only.
 * @property {object} [receipt] What to keep with the ids of what it makes.
 * @property {import("./extras.js").Page & {asleep?: boolean, used?: number}} [restores] The page that it brings back.
 */

/**
 * Looks up a dotted name under chrome.
 * @param {string} name
 * @returns {{owner: unknown, member: unknown}}
 */
export function find(name) {
  /** @type {unknown} */
  let owner;
  /** @type {unknown} */
  let member = chrome;
  for (const part of name.split(".")) {
    owner = member;
    member = owner && typeof owner === "object" && !(part in Object.prototype) ? Reflect.get(owner, part) : undefined;
  }
  return { owner, member };
}

/** @param {Call} request */
async function invoke({ method, args, callback }) {
  const { owner, member } = find(method);
  if (typeof member !== "function") throw new Error(`this browser has no method chrome.${method}`);
  if (!callback) return member.apply(owner, args ?? []);
  return new Promise((resolve, reject) => {
    /** @type {Callable} */
    const done = (...values) => {
      const failure = chrome.runtime.lastError;
      if (failure) reject(new Error(failure.message));
      else resolve(values.length > 1 ? values : values[0]);
    };
    member.apply(owner, [...(args ?? []), done]);
  });
}

/**
 * Makes one of the calls by which the hub opens a tab or makes a group.
 * @param {Call} request
 */
async function create({ method, args = [], receipt, restores }) {
  const sleeps = method === "tabs.create" && restores?.asleep && asleep.canMake(restores);
  const answer = await invoke({ method, args: sleeps ? [{ ...Object(args[0]), url: "about:blank" }] : args });
  // An update's answer is the tab that it changed.
  const { tab } = idsIn(answer);
  if (receipt) await keep(receipt, answer);
  if (tab && restores?.used) await inherit({ [tab]: { used: restores.used } });
  if (tab && sleeps) asleep.start(tab, restores);
  else if (tab && restores) await remember(tab, restores);
  return answer;
}

/**
 * The calls that are opening or closing tabs.
 * @type {Set<Promise<unknown>>}
 */
const running = new Set();

/** @param {Call} request */
export function call(request) {
  const creates = request.receipt ?? request.restores;
  const answer = creates ? create(request) : invoke(request);
  if (creates || request.method === "tabs.remove") {
    const ended = Promise.allSettled([answer]);
    running.add(ended);
    ended.then(() => running.delete(ended));
  } else if (request.method === "tabs.update" && Object(request.args?.[1]).url) {
    forget(Number(request.args?.[0]));
  } else if (request.method === "debugger.sendCommand") {
    noteCommand(Object(request.args?.[0]).tabId, answer);
  }
  return answer;
}

/** Waits for what an earlier hub began, so that the next one does not read it half done. */
export async function drain() {
  const ended = Promise.all(running).then(() => Promise.allSettled(asleep.making.values()));
  await Promise.race([ended, new Promise((resolve) => setTimeout(resolve, DRAIN_MS))]);
  running.clear();
}
