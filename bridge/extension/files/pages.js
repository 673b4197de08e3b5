// The fixed functions that may run in a page. They only read, in the
// extension's own isolated world.
import { making } from "./asleep.js";

/** Runs in the page, so it can use nothing outside itself. */
function peek() {
  const [maxText, maxItems, maxLabel, maxURL] = [200_000, 1000, 500, 4000];
  let truncated = false;
  /** @type {(text: string, limit: number) => string} */
  const cut = (text, limit) => {
    truncated ||= text.length > limit;
    return text.slice(0, limit);
  };
  /** @param {HTMLElement | null} element */
  // biome-ignore lint/performance/useDomNodeTextContent: only innerText leaves out what is hidden.
  const ownText = (element) => element?.innerText;
  /** @type {(root: Document | ShadowRoot) => Element[]} */
  const elementsIn = (root) => Array.from(root.querySelectorAll("*")).flatMap((element) => (element.shadowRoot ? [element, ...elementsIn(element.shadowRoot)] : element));
  const elements = elementsIn(document);
  // The text of these is partly in shadow roots or slots, which innerText leaves out.
  const composed = new Set();
  for (const element of elements.filter((one) => one.shadowRoot || one instanceof HTMLSlotElement)) {
    for (let node = /** @type {Element | null} */ (element); node && !composed.has(node); node = node.parentElement) composed.add(node);
  }
  /** @type {(node: Node | null) => string | undefined} */
  const seen = (node) => {
    if (node instanceof Text) return node.data.replace(/\s+/g, " ");
    if (!(node instanceof HTMLElement)) return undefined;
    const { display } = getComputedStyle(node);
    if (display === "none") return "";
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    const text = composed.has(node) ? Array.from(assigned.length > 0 ? assigned : (node.shadowRoot ?? node).childNodes, seen).join("") : ownText(node);
    return node.localName === "br" || !/^(inline|contents)/.test(display) ? `\n${text}\n` : text;
  };
  /** @type {(element: HTMLElement) => string} */
  const label = (element) => cut((seen(element)?.trim() || element.ariaLabel || "").replace(/\s+/g, " ").trim(), maxLabel);
  /** @type {(selector: string) => HTMLElement[]} */
  const shown = (selector) => {
    const found = [];
    for (const element of elements) {
      if (!(element instanceof HTMLElement) || !element.matches(selector) || !element.checkVisibility({ checkVisibilityCSS: true })) continue;
      if (found.length === maxItems) {
        truncated = true;
        break;
      }
      found.push(element);
    }
    return found;
  };
  const text = seen(document.body) ?? document.documentElement?.textContent ?? "";
  return {
    title: cut(document.title, maxURL),
    url: location.href,
    origin: location.origin,
    type: document.contentType,
    text: cut(text.replace(/\n{3,}/g, "\n\n").trim(), maxText),
    headings: shown("h1, h2, h3, h4, h5, h6").map((h) => ({ level: Number(h.tagName[1]), text: label(h) })),
    links: shown("a[href]").map((a) => ({ text: label(a), url: cut(/** @type {HTMLAnchorElement} */ (a).href, maxURL) })),
    truncated,
  };
}

/** @type {Map<string, () => unknown>} */
const functions = new Map(Object.entries({ probe: () => ({ url: location.href }), peek }));

/** @param {{function: string, tabId: number}} request */
export async function runInPage(request) {
  const func = functions.get(request.function);
  if (!func) throw new Error(`there is no page function "${request.function}"`);
  const [frame] = await chrome.scripting.executeScript({ target: { tabId: request.tabId }, func, injectImmediately: true });
  if (!frame?.result) throw new Error("the page gave no answer");
  return frame.result;
}

/**
 * Takes this extension's debugger off every tab. Attachments outlive both the
 * hub that asked for them and the worker.
 */
export async function detachAll() {
  const targets = (await chrome.debugger?.getTargets().catch(() => [])) ?? [];
  // Chrome refuses for those that are someone else's.
  await Promise.allSettled(targets.filter((t) => t.attached && !making.has(t.tabId ?? 0)).map((t) => chrome.debugger.detach(t.tabId ? { tabId: t.tabId } : { targetId: t.id })));
}
