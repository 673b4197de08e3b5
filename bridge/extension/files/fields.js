// The content script. It tells the worker whether this document holds typed text,
// by keeping a port open for as long as it does. The text never leaves the page.
(() => {
  const CHECK_MS = 400;
  const TEXT_TYPES = ["text", "email", "url", "tel", "password", "number"];

  // The worker injects it again into the pages that were open before it started.
  const scope = /** @type {{tabtillerRunning?: () => unknown}} */ (globalThis);
  if (scope.tabtillerRunning?.()) return;
  const { runtime } = chrome;
  scope.tabtillerRunning = () => runtime.id;

  /**
   * The fields that were typed into. Some editors take the text out of their field
   * at once, and so count as filled for as long as they are in the page.
   * @type {Map<HTMLElement, {relays: boolean}>}
   */
  const fields = new Map();
  /** @type {chrome.runtime.Port | undefined} */
  let port;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  let checking;

  /** @param {HTMLElement} field */
  const plain = (field) => field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;

  /** @param {HTMLElement} field */
  function filled(field) {
    if (plain(field)) return field.value !== "";
    return /[^\s\u200b\ufeff]/.test(field.textContent ?? "") || field.querySelector("img, canvas") !== null;
  }

  /** @param {HTMLElement} field */
  function searches(field) {
    const labels = [field.ariaLabel, field.getAttribute("placeholder")];
    return (
      field.closest("search, [role=search], [role=searchbox], [enterkeyhint=search]") !== null ||
      /^(q|s|query|search|search[-_]?(query|term|text|box|input))$/i.test(field.getAttribute("name") || field.id) ||
      labels.some((label) => /^(search|filter)\b/i.test(label ?? ""))
    );
  }

  /**
   * Returns the field that an element is, or is part of.
   * @param {unknown} target
   */
  function fieldOf(target) {
    if (!(target instanceof HTMLElement)) return undefined;
    if (target instanceof HTMLInputElement && !TEXT_TYPES.includes(target.type)) return undefined;
    let field = target;
    while (!plain(field) && field.parentElement?.isContentEditable) field = field.parentElement;
    const editable = plain(field) ? !field.readOnly : field.isContentEditable || Reflect.get(field, "editContext");
    return editable && !searches(field) ? field : undefined;
  }

  function report() {
    if (fields.size === 0) {
      port?.disconnect();
      port = undefined;
      clearInterval(checking);
      checking = undefined;
      return;
    }
    // A script can empty or remove a field, and no event says so.
    checking ??= setInterval(check, CHECK_MS);
    if (port || !runtime.id) return;
    port = runtime.connect();
    port.onDisconnect.addListener(() => {
      void runtime.lastError; // The worker has stopped. The next check wakes it.
      port = undefined;
    });
  }

  function check() {
    for (const [field, { relays }] of fields) {
      if (!field.isConnected || !(relays || filled(field))) fields.delete(field);
    }
    report();
  }

  /** @param {Event} event */
  function typed(event) {
    // Autofill and scripts send plain or untrusted events.
    const field = event.isTrusted && event instanceof InputEvent && fieldOf(event.composedPath()[0]);
    if (!field) return;
    const state = fields.get(field) ?? { relays: Boolean(Reflect.get(field, "editContext")) };
    fields.set(field, state);
    report();
    port?.postMessage("typed");
    if (event.type !== "input") return;
    setTimeout(() => {
      state.relays ||= event.inputType === "insertText" && plain(field) && !filled(field);
      if (state.relays) fields.set(field, state);
      check();
    });
  }

  /** @param {Event} event */
  function submitted({ target: form }) {
    for (const field of fields.keys()) {
      if (form === (plain(field) ? field.form : field.closest("form"))) fields.delete(field);
    }
    report();
  }

  /**
   * Guesses which fields were typed into before this script ran. Frameworks keep a
   * field's default equal to its value, so the signs of a person count too.
   * @param {Document | ShadowRoot} root
   */
  function look(root) {
    const touched = navigator.userActivation.hasBeenActive;
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) look(element.shadowRoot);
      const field = element.matches(":read-write") && fieldOf(element);
      if (field !== element || !filled(field)) continue;
      const changed = plain(field) && (field.value !== field.defaultValue || field.matches(":user-valid, :user-invalid"));
      if (changed || (touched && (!plain(field) || field === root.activeElement))) fields.set(field, { relays: false });
    }
  }

  function listen() {
    // Rich editors cancel beforeinput and change the page themselves, so no input follows.
    addEventListener("beforeinput", typed, true);
    addEventListener("input", typed, true);
    addEventListener("submit", submitted, true);
  }

  listen();
  if (document.readyState !== "loading") {
    look(document);
    report();
    port?.postMessage("typed");
  }
  // document.open, by which some editors fill their frame, drops every listener.
  new MutationObserver(listen).observe(document, { childList: true });
})();
