// Says how each tab came to its address, which tabs.onUpdated does not.
import { newEvent } from "./event.js";

/** Fires with a model.Navigation. */
export const onNavigated = newEvent();

/** @typedef {chrome.webNavigation.WebNavigationTransitionCallbackDetails} Details */

// Chrome calls a script's navigation, and an extension's, a "link" too, so that says nothing.
const CAUSES = new Map(Object.entries({ typed: "typed", generated: "typed", keyword: "typed", auto_bookmark: "bookmark", form_submit: "form" }));

/**
 * The tabs whose address has changed in a navigation that is yet to be reported.
 * @type {Set<number>}
 */
const readdressed = new Set();

/**
 * @param {Details} details
 * @returns {{how: string, cause?: string}}
 */
function explainLoad({ tabId, transitionType, transitionQualifiers: marks }) {
  // An entry of the history keeps the marks of how it was first reached.
  if (marks.includes("forward_back")) return { how: "load", cause: "history" };
  if (marks.includes("server_redirect")) return { how: "redirect", cause: "server" };
  const byPage = marks.includes("client_redirect");
  // Chrome calls location.reload() a redirect.
  if (transitionType === "reload" || (byPage && !readdressed.has(tabId))) return { how: "reload", cause: byPage ? "page" : undefined };
  if (byPage) return { how: "redirect", cause: "page" };
  return { how: "load", cause: CAUSES.get(transitionType) };
}

/**
 * @param {Details} details
 * @param {{how: string, cause?: string}} why
 */
function report({ tabId, frameId, url }, why) {
  if (frameId !== 0) return;
  readdressed.delete(tabId);
  onNavigated.emit({ tabId, ...why, url });
}

/**
 * @param {Details} details
 * @param {string} how
 * @param {string} [cause]
 */
function reportInPage(details, how, cause) {
  report(details, { how, cause: details.transitionQualifiers.includes("forward_back") ? "history" : cause });
}

if (chrome.webNavigation) {
  chrome.tabs.onUpdated.addListener((id, { url }) => url && readdressed.add(id));
  chrome.tabs.onRemoved.addListener((id) => readdressed.delete(id));
  chrome.tabs.onReplaced.addListener((_, old) => readdressed.delete(old));
  chrome.webNavigation.onCommitted.addListener((details) => report(details, explainLoad(details)));
  chrome.webNavigation.onHistoryStateUpdated.addListener((details) => reportInPage(details, "pushState", "page"));
  chrome.webNavigation.onReferenceFragmentUpdated.addListener((details) => reportInPage(details, "fragment"));
}
