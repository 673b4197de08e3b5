// The steps of page actions that only read.

/** Runs in the page after installControls, so it can use nothing else. */
export function installOutline() {
  const MAX_LENGTH = 1_000_000;
  // A control with more text than this is shown before its text, instead of named by it.
  const MAX_NAME = 100;
  const LINE = "\0";
  const FRAME = "\x01";
  const scope = /** @type {import("./drive.js").Scope} */ (globalThis);
  const c = /** @type {NonNullable<typeof scope.tabtillerControls>} */ (scope.tabtillerControls);

  const where = () => ({
    token: c.token,
    url: location.href,
    // A blank frame is of the origin that made it.
    origin: /^https?:/.test(location.href) ? location.origin : window.origin,
    title: document.title,
    type: document.contentType,
    ready: document.readyState,
    closing: window.closed,
    index: c.indexIn(window, window.parent),
  });

  /** @param {Element} element */
  function headOf(element) {
    const level = /^h([1-6])$/.exec(element.localName)?.[1] ?? (element.role === "heading" && (element.ariaLevel ?? 2));
    if (level) return `${"#".repeat(Math.min(6, Number(level) || 2))} `;
    if (element.matches("dialog, [role=dialog], [role=alertdialog]")) return `dialog:${LINE}`;
    return element.role === "alert" && element.textContent?.trim() ? "alert: " : "";
  }

  /** @param {{selector?: string, nextRef: number}} request */
  function outline({ selector, nextRef }) {
    c.nextRef = Math.max(c.nextRef, nextRef);
    /** @type {string[]} */
    const parts = [];
    /** @type {{index: number, origin: string}[]} */
    const frames = [];
    let length = 0;

    /** @param {string} text */
    function add(text) {
      parts.push(text);
      length += text.trim().length;
    }

    /**
     * Adds a control, and reports whether that says all that it holds.
     * @type {(element: Element, role: string) => boolean}
     */
    function addControl(element, role) {
      const name = c.nameOf(element);
      const text = c.tidy(Array.from(c.childrenOf(element), c.wordsOf).join(""));
      const whole = c.isField(element) || (name.length <= MAX_NAME && name.includes(text) && !element.querySelector("a[href], button, input, select, textarea, iframe, [role=treeitem]"));
      add(` ${c.describe(element, role, whole || name !== text ? name : "")} `);
      return whole;
    }

    /** @type {(node: Node, parent: {visible: boolean, pointer: boolean, named: boolean}) => void} */
    function read(node, parent) {
      if (node instanceof Text) return add(parent.visible && !parent.named ? node.data.replaceAll(FRAME, "").replaceAll(LINE, "") : "");
      if (!(node instanceof Element) || length > MAX_LENGTH || node.matches("script, style, noscript, rt, rp, title, desc")) return;
      const { display, visibility, cursor } = getComputedStyle(node);
      if (display === "none") return;
      const here = { visible: visibility === "visible", pointer: cursor === "pointer", named: parent.named };
      const inLine = (display.startsWith("inline") && node.localName !== "br") || display === "contents" || display === "ruby";
      const gap = display === "table-cell" ? " " : inLine ? "" : LINE;
      parts.push(gap, display === "table-cell" && node.previousElementSibling ? "| " : "", headOf(node));
      if (readElement(node, here, parent.pointer)) {
        const closed = node instanceof HTMLDetailsElement && !node.open;
        for (const child of closed ? node.querySelectorAll(":scope > summary") : c.childrenOf(node)) read(child, here);
      }
      parts.push(gap);
    }

    /**
     * Adds what an element itself shows, and reports whether to go on inside it.
     * @type {(element: Element, here: {visible: boolean, pointer: boolean, named: boolean}, inPointer: boolean) => boolean}
     */
    function readElement(element, here, inPointer) {
      if (!here.visible) return !c.isField(element);
      if (element.matches("iframe, frame, embed, object")) {
        const origin = URL.parse(Object(element).src || Object(element).data || "")?.origin ?? "null";
        const box = element.getBoundingClientRect();
        if (box.width * box.height <= 1) return false;
        add(`${LINE}${FRAME}${frames.length}${LINE}`);
        frames.push({ index: c.indexIn(Object(element).contentWindow, window), origin });
        return false;
      }
      if (element instanceof HTMLLabelElement && element.control) {
        // The label is its control's name. A tick box is often hidden, and drawn by its label.
        const { control } = element;
        const drawn = !c.shown(control) && control.matches("[type=checkbox], [type=radio]");
        if (drawn) addControl(control, c.roleOf(control));
        here.named = drawn || (c.shown(control) && !control.ariaLabel && c.nameOf(control).length <= MAX_NAME);
        return true;
      }
      const role = c.roleOf(element) || ((here.pointer && !inPointer) || element.hasAttribute("onclick") ? "clickable" : "");
      if (role) return !addControl(element, role);
      const picture = element.matches("img, [role=img]") && c.tidy(element.ariaLabel ?? element.getAttribute("alt") ?? "");
      if (picture && !here.named) add(` [image ${c.quote(picture)}] `);
      return !picture && !element.matches("canvas, video, audio");
    }

    const tops = selector ? c.roots().flatMap((root) => Array.from(root.querySelectorAll(selector))) : [document.body ?? document.documentElement];
    for (const top of tops) {
      const inside = selector && tops.some((other) => other !== top && other.contains(top));
      if (top && !inside && (!selector || top.parentElement?.checkVisibility() !== false)) read(top, { visible: true, pointer: false, named: false });
      parts.push(LINE);
    }
    const lines = parts.join("").split(LINE).map(c.tidy);
    const text = lines.filter((line) => !/^[#|\s]*$/.test(line)).join("\n");
    return { ...where(), text: text.toWellFormed(), frames, matches: tops.length, cut: length > MAX_LENGTH, nextRef: c.nextRef };
  }

  /**
   * Waits until the document has not changed for a while, or for at most the longest time.
   * @param {{quietMs: number, longestMs: number}} request
   */
  function rest({ quietMs, longestMs }) {
    return new Promise((resolve) => {
      const end = () => {
        watcher.disconnect();
        resolve(where());
      };
      let timer = setTimeout(end, quietMs);
      const watcher = new MutationObserver(() => {
        clearTimeout(timer);
        timer = setTimeout(end, quietMs);
      });
      for (const root of c.roots()) watcher.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ["class", "hidden", "disabled", "open"] });
      setTimeout(end, longestMs);
    });
  }

  /** @param {{selector: string}} request */
  const has = ({ selector }) => c.roots().some((root) => Array.from(root.querySelectorAll(selector)).some(c.shown));

  /** Waits until what has changed is drawn. A frame that is out of sight is never drawn. */
  const drawn = () => new Promise((resolve) => [requestAnimationFrame(() => requestAnimationFrame(resolve)), setTimeout(resolve, 200)]);

  scope.tabtillerSteps = { where, outline, rest, has, drawn, ...scope.tabtillerSteps };
}
