// What a page's controls are: their roles, names and states, and the refs that stand for them.

/** Runs in the page, so it can use nothing outside itself. */
export function installControls() {
  const MAX_LABEL = 100;
  const MAX_OPTIONS = 20;
  const ROLES = "button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem".split(" ");
  /** @type {Record<string, string>} */
  const INPUT_ROLES = { button: "button", submit: "button", reset: "button", image: "button", range: "slider", hidden: "" };
  const PLAIN_INPUTS = ["text", "email", "url", "tel", "search"];

  /** @type {Map<string, WeakRef<Element>>} */
  const elements = new Map();
  /** @type {WeakMap<Element, string>} */
  const refs = new WeakMap();
  /** A field that has held a password still does when the page shows it. */
  const secrets = new WeakSet();

  /** @param {Element} element */
  function shadowOf(element) {
    return element.shadowRoot ?? (element instanceof HTMLElement && element.localName.includes("-") ? chrome.dom.openOrClosedShadowRoot(element) : null);
  }

  /**
   * Returns the nodes that are drawn inside an element.
   * @param {Element} element
   * @returns {Iterable<Node>}
   */
  function childrenOf(element) {
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return assigned.length > 0 ? assigned : (shadowOf(element) ?? element).childNodes;
  }

  /** @type {(element: Element) => Element | null} */
  const parentOf = (element) => element.assignedSlot ?? element.parentElement ?? Object(element.parentNode).host ?? null;

  /** @param {Element} element */
  const shown = (element) => element.checkVisibility({ visibilityProperty: true });

  /**
   * Returns "" for what is no control.
   * @param {Element} element
   * @returns {string}
   */
  function roleOf(element) {
    if (element instanceof HTMLSelectElement) return "select";
    const given = element.role?.split(" ").find((role) => ROLES.includes(role));
    if (given) return given;
    if (element instanceof HTMLInputElement) return INPUT_ROLES[element.type] ?? (PLAIN_INPUTS.includes(element.type) ? "textbox" : element.type);
    if (element.localName === "a") return element.hasAttribute("href") ? "link" : "";
    if (element.localName === "button" || element.localName === "summary") return "button";
    const editor = element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
    return editor || element instanceof HTMLTextAreaElement ? "textbox" : "";
  }

  /**
   * Returns what an element says, without the values of the fields inside it.
   * @param {Node} node
   * @returns {string}
   */
  function wordsOf(node) {
    if (node instanceof Text) return node.data;
    if (!(node instanceof Element) || node.matches("script, style, select, textarea")) return "";
    const { display } = getComputedStyle(node);
    if (display === "none" && node.localName !== "title") return "";
    const words = node.ariaLabel || node.getAttribute("alt") || Array.from(childrenOf(node), wordsOf).join("");
    return display === "inline" && node.localName !== "br" ? words : ` ${words} `;
  }

  /** @param {string} text */
  const tidy = (text) => text.replace(/\s+/g, " ").trim();

  /** @type {(text: string, limit?: number) => string} */
  const quote = (text, limit = MAX_LABEL) => JSON.stringify((text.length > limit ? `${text.slice(0, limit)}…` : text).toWellFormed());

  /** @type {(element: Element) => HTMLLabelElement[]} */
  const labelsOf = (element) => Array.from(Object(element).labels ?? []);

  /** @param {Element} element */
  const isField = (element) => element.matches("input, select, textarea, :read-write, [role=textbox]");

  /** @param {Element} element */
  function nameOf(element) {
    const root = /** @type {Document} */ (element.getRootNode());
    const namers = (element.getAttribute("aria-labelledby") ?? "").split(" ").flatMap((id) => root.getElementById(id) ?? []);
    const pressed = element instanceof HTMLInputElement && INPUT_ROLES[element.type] === "button";
    const names = [
      () => namers.map((namer) => wordsOf(namer).trim() || namer.textContent).join(" "),
      () => element.ariaLabel,
      () => labelsOf(element).map(wordsOf).join(" "),
      () => (pressed ? element.value || element.alt || element.type : isField(element) ? "" : wordsOf(element)),
      ...["placeholder", "title", "name", "href"].map((attribute) => () => element.getAttribute(attribute)),
    ];
    for (const name of names) {
      const text = tidy(name() ?? "");
      if (text) return text;
    }
    return "";
  }

  /** @param {Element} element */
  function secret(element) {
    const masked = getComputedStyle(element).getPropertyValue("-webkit-text-security");
    const hints = ["type", "autocomplete", "name", "id"].map((attribute) => element.getAttribute(attribute)).join(" ");
    if (/passw(or)?d|passphrase/i.test(hints) || (masked && masked !== "none")) secrets.add(element);
    return secrets.has(element);
  }

  /** @param {Element} element */
  function contentOf(element) {
    if (element instanceof HTMLSelectElement) return Array.from(element.selectedOptions, (option) => option.label).join(", ");
    if (element instanceof HTMLInputElement) return ["checkbox", "radio"].includes(element.type) || INPUT_ROLES[element.type] === "button" ? "" : element.value;
    if (element instanceof HTMLTextAreaElement) return element.value;
    return isField(element) ? tidy(Array.from(childrenOf(element), wordsOf).join("")) : (element.ariaValueText ?? element.ariaValueNow ?? "");
  }

  /** @param {Element} element */
  const checked = (element) => element.matches("input:checked, [aria-checked=true]");

  /** @param {Element} element */
  const disabled = (element) => element.matches(":disabled") || element.closest("[aria-disabled=true]") !== null;

  /** @param {Element} element */
  function statesOf(element) {
    const states = {
      checked: checked(element),
      disabled: disabled(element),
      readonly: element.matches("input[readonly], textarea[readonly]"),
      required: element.matches("[required], [aria-required=true]"),
      invalid: element.matches(":user-invalid, [aria-invalid=true]"),
      expanded: element.matches("[aria-expanded=true], details[open] > summary"),
      collapsed: element.matches("[aria-expanded=false], details:not([open]) > summary"),
      selected: element.matches("[aria-selected=true], [aria-pressed=true]"),
    };
    return Object.entries(states).flatMap(([state, holds]) => (holds ? [state] : []));
  }

  /** @param {Element} element */
  function refOf(element) {
    let ref = refs.get(element);
    if (!ref) {
      ref = `e${controls.nextRef++}`;
      refs.set(element, ref);
      elements.set(ref, new WeakRef(element));
    }
    return ref;
  }

  /**
   * Returns a control as a snapshot shows it.
   * @param {Element} element
   */
  function describe(element, role = roleOf(element) || element.localName, name = nameOf(element)) {
    const words = [refOf(element), role];
    const [value, hidden] = [contentOf(element), isField(element) && secret(element)];
    if (name) words.push(quote(name));
    if (value) words.push(hidden ? "filled" : `value=${quote(value, 3 * MAX_LABEL)}`);
    if (element instanceof HTMLSelectElement) {
      const options = Array.from(element.options, (option) => option.label);
      const more = options.length > MAX_OPTIONS ? ` and ${options.length - MAX_OPTIONS} more` : "";
      words.push(`options=${quote(options.slice(0, MAX_OPTIONS).join("|"), Number.POSITIVE_INFINITY)}${more}`);
    }
    words.push(...statesOf(element));
    if (element.matches(":user-invalid") && !hidden) words.push(quote(Object(element).validationMessage));
    return `[${words.join(" ")}]`;
  }

  /**
   * Returns the document and its shadow roots.
   * @param {Document | ShadowRoot} root
   * @returns {(Document | ShadowRoot)[]}
   */
  const roots = (root = document) => [root, ...Array.from(root.querySelectorAll("*"), shadowOf).flatMap((inner) => (inner ? roots(inner) : []))];

  /**
   * Returns a frame's index in its parent, which is -1 for those in shadow roots.
   * @type {(frame: Window | null, parent: Window) => number}
   */
  const indexIn = (frame, parent) => Array.from({ length: parent.length }, (_, i) => parent[i] === frame).indexOf(true);

  // The hub says where the numbers start, so that no two documents of a tab have one ref.
  const controls = { nextRef: 1, token: crypto.getRandomValues(new Uint32Array(2)).join(), elements, roots, indexIn, childrenOf, parentOf, shown, roleOf, wordsOf, tidy, quote, labelsOf, isField, nameOf, contentOf, checked, disabled, describe };
  const scope = /** @type {{tabtillerControls?: typeof controls}} */ (globalThis);
  scope.tabtillerControls ??= controls;
  return controls;
}
