// Describes one method or event.
import ts from "typescript";
import { callSignatures, isNothing, mayBeNothing, merge, orNone } from "./fields.js";

/** @typedef {import("./fields.js").Describer} Describer */

/** Events whose types look like plain notifications, though they take only rules or wait for a verdict. */
const notNotifications = ["declarativeContent.onPageChanged", "declarativeWebRequest.onRequest", "input.ime.onKeyEvent"];

/**
 * @param {Describer} d
 * @param {string} name
 * @param {readonly ts.Signature[]} overloads
 */
export function method(d, name, overloads) {
  const forms = overloads.map((signature) => {
    const params = d.parameters(signature);
    const last = params.at(-1);
    const [callback] = last ? callSignatures(last.type) : [];
    return { params: callback ? params.slice(0, -1) : params, callback, returns: signature.getReturnType() };
  });
  const promised = forms.flatMap((f) => d.promised(f.returns) ?? []);
  const callback = forms.find((f) => f.callback)?.callback;
  const answers = callback ? d.parameters(callback) : [];
  const returned = forms.map((f) => f.returns).filter((t) => !isNothing(t));
  // contextMenus.create returns its result and calls back with nothing.
  const callbackOnly = !promised.length && !!callback && (answers.length > 0 || !returned.length);
  const results = (promised.length ? promised : returned).filter((t) => !isNothing(t));
  return {
    signatures: [...new Set(overloads.map((s) => `${name}(${d.parameterList(s)}): ${d.text(s.getReturnType())}`))],
    params: orNone(merge(forms.map((f) => f.params.map((p) => d.field(p.name, p.type, p.optional))))),
    result: orNone(
      callbackOnly
        ? answers.map((p) => d.field(p.name, p.type, p.optional))
        : merge(results.map((t) => [d.field("result", t, mayBeNothing(t))])),
    ),
    callbackOnly: callbackOnly || undefined,
  };
}

/**
 * @param {Describer} d
 * @param {string} name
 * @param {ts.Signature} addListener
 */
export function event(d, name, addListener) {
  const [listener, ...filters] = d.parameters(addListener);
  const listeners = callSignatures(listener.type);
  // An optional callback or return value, as in webRequest, matters only to a listener that asks to block.
  const needsAnswer =
    notNotifications.includes(name) ||
    listeners.some(
      (l) =>
        !mayBeNothing(l.getReturnType()) ||
        d.parameters(l).some((p) => !p.optional && (callSignatures(p.type).length || p.type.getSymbol()?.name === "Port")),
    );
  return {
    signatures: [`${name}.addListener(${d.parameterList(addListener)})`],
    params: orNone(filters.map((p) => d.field(p.name, p.type, p.optional))),
    result: orNone(merge(listeners.map((l) => d.parameters(l).map((p) => d.field(p.name, p.type, p.optional))))),
    needsAnswer: needsAnswer || undefined,
  };
}
