// Reads what a page says, for searching. It never reads what can be typed into.

import { making } from "./asleep.js";

// A frame that hangs must not hold back the page around it.
const FRAMES_MS = 1500;

/** Runs in each document, so it can use nothing outside itself. */
function readDocument() {
  const maxLength = window === top ? 250_000 : 100_000;
  // Code editors draw what is typed in elements that are not editable themselves.
  const skipped =
    "input, textarea, select, :read-write, [role=textbox], [role=searchbox], [role=combobox], " +
    ".monaco-editor, .CodeMirror, .cm-editor, .ace_editor, .xterm, " +
    "script, style, noscript, iframe, object, canvas, video, audio, rt, rp, title, desc";
  /** @type {string[]} */
  const parts = [];
  let length = 0;
  /** @type {Set<Node>} */
  const leftOut = new Set();

  /**
   * @template {Document | ShadowRoot} Root
   * @param {Root} root
   */
  function enter(root) {
    for (const element of root.querySelectorAll(skipped)) leftOut.add(element);
    return root;
  }

  /** @param {string} words */
  function add(words) {
    parts.push(words);
    length += words.trim().length;
  }

  /** @param {Element | ShadowRoot} parent */
  function readChildren(parent) {
    // Most elements hold only text, which is quicker to take whole.
    if (parent.childElementCount === 0) return add(parent.textContent ?? "");
    for (let node = parent.firstChild; node && length < maxLength; node = node.nextSibling) read(node);
  }

  /**
   * @param {Node} node
   * @returns {void}
   */
  function read(node) {
    if (node instanceof Text) return add(node.data);
    if (!(node instanceof Element) || leftOut.has(node) || Reflect.get(node, "editContext")) return;
    const { display } = getComputedStyle(node);
    if (display === "none") return;
    const inLine = (display === "inline" && node.localName !== "br") || display === "contents" || display === "ruby";
    // Line breaks in the source mean nothing, so those between blocks are marked otherwise.
    const gap = inLine ? "" : display.startsWith("inline") || display === "table-cell" ? " " : "\0";
    parts.push(gap);
    const assigned = node instanceof HTMLSlotElement && node.assignedNodes();
    const shadow = node.shadowRoot;
    if (assigned && assigned.length > 0) assigned.forEach(read);
    else readChildren(shadow instanceof ShadowRoot ? enter(shadow) : node);
    parts.push(gap);
  }

  const around = window.frameElement;
  const hidden = around && (!around.checkVisibility() || around.closest(":read-write"));
  enter(document);
  if (!hidden && document.documentElement) read(document.body ?? document.documentElement);
  const text = parts
    .join("")
    .replace(/([\u3001-\u30ff\u3400-\u9fff\uff00-\uffef])[ \t]*\n\s*(?=[\u3001-\u30ff\u3400-\u9fff\uff00-\uffef])/g, "$1")
    .replace(/\s{2,}|\n/g, " ")
    .replace(/\0[\0 ]*/g, "\n");
  return { url: location.href, origin: window.origin, text: text.slice(0, maxLength).toWellFormed(), partial: length >= maxLength };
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
  const all = await Promise.race([run(true), late]);
  const frames = all ?? (await run(false));
  const page = frames.find(({ frameId }) => frameId === 0)?.result;
  if (!page) throw new Error("the page gave no answer");
  page.partial ||= !all;
  return [page, ...frames.flatMap(({ frameId, result }) => (frameId !== 0 && result?.text.trim() ? [result] : []))];
}
