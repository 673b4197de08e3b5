// Reads what a page says, for searching. It never reads what can be typed into.

import { making } from "./asleep.js";
import { newEvent } from "./event.js";

// A frame that hangs must not hold back the page around it.
const FRAMES_MS = 1500;

/** Fires with a tab's id when its page first changes after a read. */
export const onTextChanged = newEvent();

/**
 * The tabs that have been read, and have not changed since.
 * @type {Set<number | undefined>}
 */
const unchanged = new Set();

/** @param {number | undefined} tabId */
function noteChange(tabId) {
  if (unchanged.delete(tabId)) onTextChanged.emit(tabId);
}

chrome.runtime.onMessage.addListener((message, { tab }) => {
  if (message === "changed") noteChange(tab?.id);
});
chrome.webNavigation?.onCompleted.addListener(({ tabId, frameId }) => frameId !== 0 && noteChange(tabId));
chrome.tabs.onRemoved.addListener((id) => unchanged.delete(id));
chrome.tabs.onReplaced.addListener((_, old) => unchanged.delete(old));

/** Runs in each document, so it can use nothing outside itself. */
function readDocument() {
  const maxLength = window === top ? 250_000 : 100_000;
  // Code editors draw what is typed in elements that are not editable themselves.
  const skipped =
    "input, textarea, select, :read-write, [role=textbox], [role=searchbox], [role=combobox], " +
    ".monaco-editor, .CodeMirror, .cm-editor, .ace_editor, .xterm, " +
    "script, style, noscript, iframe, frame, object, canvas, video, audio, rt, rp, title, desc";
  /** @type {string[]} */
  const parts = [];
  let length = 0;
  /** @type {Set<Node>} */
  const leftOut = new Set();
  /** @type {(HTMLIFrameElement | HTMLObjectElement)[]} */
  const shownFrames = [];

  // It tells of one change only, so a page that never rests costs nothing more until it is read again.
  const scope = /** @type {{tabtillerWatcher?: MutationObserver}} */ (globalThis);
  scope.tabtillerWatcher?.disconnect();
  const watcher = new MutationObserver(() => {
    watcher.disconnect();
    if (chrome.runtime?.id) chrome.runtime.sendMessage("changed").catch(() => {}); // The next connection reads it anyway.
  });
  scope.tabtillerWatcher = watcher;

  /**
   * @param {Node} node
   * @param {boolean} subtree
   */
  function watch(node, subtree) {
    watcher.observe(node, { subtree, childList: true, characterData: true, attributeFilter: ["class", "style", "hidden"] });
  }

  /**
   * Returns a frame's index in its parent, which is -1 for those in shadow roots.
   * @param {Window | null} frame
   * @param {Window} parent
   */
  const indexIn = (frame, parent) => Array.from({ length: parent.length }, (_, i) => parent[i] === frame).indexOf(true);

  /** @type {(frame: Window) => string} */
  const pathOf = (frame) => (frame.parent === frame ? "" : `${pathOf(frame.parent)}${indexIn(frame, frame.parent)}/`);

  /**
   * @template {Document | ShadowRoot} Root
   * @param {Root} root
   */
  function enter(root) {
    if (root instanceof ShadowRoot) watch(root, true);
    for (const element of root.querySelectorAll(skipped)) leftOut.add(element);
    return root;
  }

  /** @param {string} words */
  function add(words) {
    parts.push(words);
    length += words.trim().length;
  }

  /**
   * @param {Element | ShadowRoot} parent
   * @param {boolean} visible Whether its own text is. That of its elements may be otherwise.
   */
  function readChildren(parent, visible) {
    // Most elements hold only text, which is quicker to take whole.
    if (parent.childElementCount === 0) return add(visible ? (parent.textContent ?? "") : "");
    for (let node = parent.firstChild; node && length < maxLength; node = node.nextSibling) read(node, visible);
  }

  /**
   * @param {Node} node
   * @param {boolean} inVisible Whether its parent is visible.
   * @returns {void}
   */
  function read(node, inVisible) {
    if (node instanceof Text) return add(inVisible ? node.data : "");
    if (!(node instanceof Element) || Reflect.get(node, "editContext")) return;
    if (leftOut.has(node)) {
      const isFrame = node.matches("iframe, frame, object") && node.checkVisibility({ visibilityProperty: true });
      if (isFrame) shownFrames.push(/** @type {HTMLIFrameElement} */ (node));
      return;
    }
    const { display, visibility } = getComputedStyle(node);
    const visible = visibility === "visible";
    if (display === "none") return;
    const inLine = (display === "inline" && node.localName !== "br") || display === "contents" || display === "ruby";
    // Line breaks in the source mean nothing, so those between blocks are marked otherwise.
    const gap = inLine ? "" : display.startsWith("inline") || display === "table-cell" ? " " : "\0";
    parts.push(gap);
    const assigned = node instanceof HTMLSlotElement && node.assignedNodes();
    const shadow = node.shadowRoot;
    if (assigned && assigned.length > 0) for (const child of assigned) read(child, visible);
    else readChildren(shadow instanceof ShadowRoot ? enter(shadow) : node, visible);
    parts.push(gap);
  }

  const around = window.frameElement;
  const hidden = around && (!around.checkVisibility() || around.closest(":read-write"));
  enter(document);
  const body = document.body ?? document.documentElement;
  watch(document, false);
  if (body) {
    watch(document.documentElement, false);
    watch(body, true);
    if (!hidden) read(body, true);
  }
  const text = parts
    .join("")
    .replace(/([\u3001-\u30ff\u3400-\u9fff\uff00-\uffef])[ \t]*\n\s*(?=[\u3001-\u30ff\u3400-\u9fff\uff00-\uffef])/g, "$1")
    .replace(/\s{2,}|\n/g, " ")
    .replace(/\0[\0 ]*/g, "\n");
  const path = pathOf(window);
  /** @type {(frame: HTMLIFrameElement | HTMLObjectElement) => string} */
  const pathTo = (frame) => `${path}${indexIn(frame.contentWindow, window)}/`;
  const shown = shownFrames.map(pathTo);
  const allFrames = /** @type {NodeListOf<HTMLIFrameElement>} */ (document.querySelectorAll("iframe, frame, object"));
  /** @type {(frame: HTMLIFrameElement | HTMLObjectElement) => boolean} */
  const mayBeUnloaded = (frame) => frame instanceof HTMLIFrameElement && /^https?:/.test(frame.src) && !frame.srcdoc && (frame.loading === "lazy" || frame.contentDocument?.URL === "about:blank");
  return {
    page: { url: location.href, origin: window.origin, text: text.slice(0, maxLength).toWellFormed(), partial: Math.max(length, text.length) >= maxLength },
    path,
    // A frame of another origin cannot tell whether it is shown, and one that has not loaded cannot answer.
    hiddenFrames: [...Array.from(allFrames, pathTo), `${path}-1/`].filter((frame) => !shown.includes(frame)),
    awaitedFrames: shownFrames.filter(mayBeUnloaded).map(pathTo),
  };
}

/**
 * Returns the text of each of a tab's documents, the top one first.
 * @param {number} tabId
 */
export async function text(tabId) {
  if (making.has(tabId)) throw new Error("the tab shows only a stand-in");
  /** @param {boolean} allFrames */
  const run = (allFrames) => chrome.scripting.executeScript({ target: { tabId, allFrames }, func: readDocument, injectImmediately: true });
  /** @type {Promise<undefined>} */
  const late = new Promise((resolve) => setTimeout(resolve, FRAMES_MS));
  unchanged.add(tabId);
  const all = await Promise.race([run(true), late]);
  const answers = (all ?? (await run(false))).flatMap(({ frameId, result }) => (result ? [{ frameId, ...result }] : []));
  const hidden = answers.flatMap(({ hiddenFrames }) => hiddenFrames);
  const shown = answers.filter(({ path }) => !hidden.some((frame) => path.startsWith(frame)));
  const page = shown.find(({ frameId }) => frameId === 0)?.page;
  if (!page) throw new Error("the page gave no answer");
  const loaded = new Set(shown.filter((frame) => frame.page.url !== "about:blank").map(({ path }) => path));
  page.partial ||= !all || shown.some(({ awaitedFrames }) => awaitedFrames.some((path) => !loaded.has(path)));
  return [page, ...shown.flatMap((frame) => (frame.page !== page && frame.page.text.trim() ? [frame.page] : []))];
}
