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
    const oneLine = field instanceof HTMLInputElement || field.role === "combobox" || field.getAttribute("rows") === "1";
    return (
      field.closest("search, [role=search], [role=searchbox], [enterkeyhint=search]") !== null ||
      (oneLine && /^(q|s|query|search|search[-_]?(query|term|text|box|input))$/i.test(field.getAttribute("name") || field.id)) ||
      (oneLine && labels.some((label) => /^(search|filter)\b/i.test(label ?? "")))
    );
  }

  /**
   * Reports whether a field only takes the keys for an editor that is drawn elsewhere.
   * @param {HTMLElement} field
   */
  function relaysText(field) {
    const unseen = () => field.offsetWidth < 5 || field.offsetHeight < 5 || getComputedStyle(field).opacity === "0";
    return Boolean(Reflect.get(field, "editContext")) || (field instanceof HTMLTextAreaElement && unseen());
  }

  /** @param {unknown} element */
  const shadowOf = (element) => (runtime.id && element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null);

  /**
   * Returns the element that an event is for, which a closed shadow root hides.
   * @param {Event} event
   */
  function targetOf(event) {
    /** @type {(element: unknown) => unknown} */
    const innermost = (element) => {
      const inner = shadowOf(element)?.activeElement;
      return inner ? innermost(inner) : element;
    };
    return innermost(event.composedPath()[0]);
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

  /**
   * Reports whether an event is someone's entering of text. Autofill and scripts send
   * plain or untrusted events.
   * @param {Event} event
   */
  function enters(event) {
    if (event instanceof KeyboardEvent) return event.isTrusted && event.key.length === 1 && !event.ctrlKey && !event.metaKey;
    return event.isTrusted && (event instanceof InputEvent || event instanceof ClipboardEvent || event instanceof DragEvent);
  }

  /** @param {Event} event */
  function typed(event) {
    const field = enters(event) && fieldOf(targetOf(event));
    if (!field) return;
    const state = fields.get(field) ?? { relays: relaysText(field) };
    fields.set(field, state);
    report();
    port?.postMessage("typed");
    if (event.type !== "input") return;
    setTimeout(() => {
      state.relays ||= Reflect.get(event, "inputType") === "insertText" && plain(field) && !filled(field);
      if (state.relays) fields.set(field, state);
      check();
    });
  }

  /**
   * A page that sends its form by script may fail to, so then the text counts until the page clears it.
   * @param {Event} event
   */
  function submitted(event) {
    const form = event.target;
    setTimeout(() => {
      if (event.defaultPrevented) return;
      for (const field of fields.keys()) {
        if (form === (plain(field) ? field.form : field.closest("form"))) fields.delete(field);
      }
      report();
    });
  }

  let wasTouched = false;

  /** @param {Event} event */
  function touched({ isTrusted }) {
    if (wasTouched || !isTrusted || !runtime.id) return;
    wasTouched = true;
    runtime.sendMessage("touched").catch(() => {}); // Nobody answers.
  }

  /** @param {PageTransitionEvent} event */
  function shown({ persisted }) {
    if (persisted) {
      // Chrome ends the port of a page in the back/forward cache, and tells only the worker.
      // A pagehide listener would see that sooner, but it makes every tab slower to close.
      port?.disconnect();
      port = undefined;
      check();
    }
    // Going back to a page that was not cached fills its fields in again, just after this event.
    const [navigation] = performance.getEntriesByType("navigation");
    if (!persisted && Reflect.get(navigation ?? {}, "type") === "back_forward") setTimeout(lookAndReport, CHECK_MS);
  }

  /**
   * Guesses which fields were typed into before this script ran. Frameworks keep a
   * field's default equal to its value, so the signs of a person count too.
   * @param {Document | ShadowRoot} root
   */
  function look(root) {
    const used = navigator.userActivation.hasBeenActive;
    for (const element of root.querySelectorAll("*")) {
      const shadow = element.localName.includes("-") ? shadowOf(element) : element.shadowRoot;
      if (shadow) look(shadow);
      const field = element.matches(":read-write") && fieldOf(element);
      if (field !== element || !filled(field)) continue;
      const changed = plain(field) && (field.value !== field.defaultValue || field.matches(":user-valid, :user-invalid"));
      if (changed || (used && (!plain(field) || field === root.activeElement))) fields.set(field, { relays: false });
    }
  }

  function lookAndReport() {
    look(document);
    report();
    port?.postMessage("typed");
  }

  function listen() {
    // Rich editors cancel these and change the page themselves, so no input follows.
    for (const type of ["keydown", "paste", "drop", "beforeinput", "input"]) addEventListener(type, typed, true);
    for (const type of ["keydown", "pointerdown"]) addEventListener(type, touched, true);
    addEventListener("submit", submitted, true);
    addEventListener("pageshow", shown, true);
  }

  listen();
  if (document.readyState !== "loading") lookAndReport();
  // document.open, by which some editors fill their frame, drops every listener.
  new MutationObserver(listen).observe(document, { childList: true });
})();
