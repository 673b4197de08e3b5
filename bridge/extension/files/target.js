// The steps of page actions that find an element and get it ready for input.

/** Runs in the page after installControls, so it can use nothing else. */
export function installTarget() {
  const AIM_MS = 30_000;
  // Where in a box to try a click, by its width and its height.
  const SHARES = [0.5, 0.1, 0.9, 0.3, 0.7];
  const SET_BY_SCRIPT = "select, input:is([type=date], [type=time], [type=datetime-local], [type=month], [type=week], [type=color], [type=range])";
  const scope = /** @type {import("./drive.js").Scope} */ (globalThis);
  const c = /** @type {NonNullable<typeof scope.tabtillerControls>} */ (scope.tabtillerControls);
  /** @typedef {{x: number, y: number}} Point */

  /** @type {(element: Element | null, ancestor: Element) => boolean} */
  const within = (element, ancestor) => element !== null && (element === ancestor || within(c.parentOf(element), ancestor));

  /** @param {Element} element */
  const shadowOf = (element) => (element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null);

  /** @param {Point} point */
  function elementAt({ x, y }) {
    let element = document.elementFromPoint(x, y);
    while (element) {
      const inner = shadowOf(element)?.elementFromPoint(x, y);
      if (!inner || inner === element) break;
      element = inner;
    }
    return element;
  }

  /**
   * Reports whether a click at a point is one on an element.
   * @type {(element: Element, point: Point) => boolean}
   */
  function hits(element, point) {
    const hit = elementAt(point);
    // Text in a slot belongs to the host.
    const slotted = hit !== null && hit === Object(element.getRootNode()).host && element.querySelector("slot") !== null;
    return slotted || [element, ...c.labelsOf(element)].some((part) => within(hit, part));
  }

  /**
   * Returns a control inside an element, or inside its label, that would take a click at a point for itself.
   * @type {(point: Point, element: Element) => Element | null}
   */
  function controlAt(point, element) {
    const parts = [element, ...c.labelsOf(element)];
    for (let hit = elementAt(point); hit && !parts.includes(hit) && !within(element, hit); hit = c.parentOf(hit)) {
      if (c.roleOf(hit) || hit.hasAttribute("onclick")) return hit;
    }
    return null;
  }

  /** @param {Element | null} element */
  const cover = (element) => ({ problem: "covered", detail: element ? c.describe(element, undefined, c.nameOf(element).slice(0, 60)) : "the edge of the page" });

  /**
   * Returns where to click an element, scrolling if that helps, or else what is in the way.
   * @param {Element} element
   */
  function pointOf(element) {
    const boxes = () => [element, ...c.labelsOf(element)].filter(c.shown).flatMap((part) => Array.from(part.getClientRects(), (box) => ({ part, box }))).filter(({ box }) => box.width > 1 && box.height > 1);
    if (boxes().length === 0) return { problem: "hidden" };
    /** @type {Point[]} */
    let points = [];
    for (const scroll of [window !== top, true]) {
      if (scroll) boxes()[0]?.part.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
      points = boxes().flatMap(({ box }) => {
        const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
        const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
        return SHARES.flatMap((down) => SHARES.map((across) => ({ x: left + across * (right - left), y: top + down * (bottom - top) })));
      });
      const point = points.find((at) => hits(element, at) && !controlAt(at, element));
      if (point) return point;
    }
    const first = points[0];
    // A wrapper of one control stands for that.
    const inner = first && hits(element, first) && controlAt(first, element);
    if (first && inner && points.every((at) => controlAt(at, element) === inner)) return first;
    return cover(first ? elementAt(first) : null);
  }

  /** @param {Element} element */
  function moving(element) {
    return document.getAnimations().some(({ effect, playState }) => {
      if (!(effect instanceof KeyframeEffect) || playState !== "running" || effect.getComputedTiming().endTime === Number.POSITIVE_INFINITY) return false;
      const shifts = effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => /^(transform|translate|scale|top|left|right|bottom|margin)/.test(name)));
      return shifts && !effect.pseudoElement && effect.target !== null && effect.target !== element && within(element, effect.target);
    });
  }

  /**
   * Lists the elements that a target may mean.
   * @param {{ref?: string, selector?: string, nextRef: number}} request
   */
  function find({ ref, selector, nextRef }) {
    c.nextRef = Math.max(c.nextRef, nextRef);
    const all = ref ? [c.elements.get(ref)?.deref() ?? []].flat() : c.roots().flatMap((root) => Array.from(root.querySelectorAll(selector ?? "")));
    const there = all.filter((element) => element.isConnected);
    const seen = there.filter((element) => [element, ...c.labelsOf(element)].some(c.shown));
    const listed = (seen.length > 0 ? seen : there).slice(0, 5).map((element) => c.describe(element));
    return { shown: seen.length, hidden: there.length - seen.length, listed, nextRef: c.nextRef };
  }

  /** @param {string} ref */
  function elementOf(ref) {
    const element = c.elements.get(ref)?.deref();
    return element?.isConnected ? element : undefined;
  }

  /** What has become of the input since it was aimed here. */
  const input = { arrived: false, missed: false };

  /**
   * Lets input into this document, and a click only onto an element.
   * @param {Element} [element]
   */
  function admit(element) {
    const until = Date.now() + AIM_MS;
    Object.assign(input, { arrived: false, missed: false });
    scope.tabtillerAim = {
      admits(event) {
        if (event instanceof PointerEvent && event.type === "pointerdown") input.missed = !element || !hits(element, { x: event.clientX, y: event.clientY });
        input.arrived = true;
        return !input.missed && Date.now() < until;
      },
    };
    return {};
  }

  /** @param {{ref?: string}} request */
  function landed({ ref }) {
    delete scope.tabtillerAim;
    const element = elementOf(ref ?? "");
    return { ...input, empty: element !== undefined && c.contentOf(element) === "", checked: element !== undefined && c.checked(element) };
  }

  /** @param {{ref: string}} request */
  function aim({ ref }) {
    const element = elementOf(ref);
    if (!element) return { problem: "stale" };
    if (c.disabled(element)) return { problem: "disabled" };
    if (moving(element)) return { problem: "moving" };
    const point = pointOf(element);
    if ("x" in point) admit(element);
    return point;
  }

  /**
   * Turns a point in one of this document's frames into a point in this document.
   * @param {Point & {index: number}} request
   */
  function through({ index, x, y }) {
    const frames = c.roots().flatMap((root) => Array.from(root.querySelectorAll("iframe, frame, object")));
    const frame = /** @type {HTMLElement | undefined} */ (frames.find((one) => c.shown(one) && c.indexIn(Object(one).contentWindow, window) === index));
    if (!frame) return { problem: "hidden" };
    const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
    const scale = box.width / frame.offsetWidth;
    const point = {
      x: box.left + scale * (frame.clientLeft + Number.parseFloat(style.paddingLeft) + x),
      y: box.top + scale * (frame.clientTop + Number.parseFloat(style.paddingTop) + y),
    };
    return elementAt(point) === frame ? point : cover(elementAt(point));
  }

  /** Returns the element that keys go to. */
  function focused() {
    let element = document.activeElement;
    while (element && shadowOf(element)?.activeElement) element = shadowOf(element)?.activeElement ?? null;
    return element;
  }

  /**
   * Has keys go to an element, or with none leaves them where they go. It names a frame that has the focus.
   * @param {{ref?: string, select?: boolean}} request
   */
  function focus({ ref, select }) {
    const element = ref ? elementOf(ref) : focused();
    if (!ref) return element?.matches("iframe, frame, object, embed") ? { frame: c.indexIn(Object(element).contentWindow, window) } : admit();
    if (!(element instanceof HTMLElement)) return { problem: "stale" };
    const point = pointOf(element);
    // What a field's own wrapper draws over it, such as a hint, is not in the way.
    const wrapper = element.parentElement;
    const box = element.getBoundingClientRect();
    const hinted = wrapper && wrapper.childElementCount <= 4 && wrapper !== document.body && within(elementAt({ x: box.x + box.width / 2, y: box.y + box.height / 2 }), wrapper);
    if ("problem" in point && !(point.problem === "covered" && hinted)) return point;
    element.focus({ preventScroll: true });
    if (!within(focused(), element)) return { problem: c.shown(element) ? "unable to take the focus" : "hidden" };
    if (select && (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) element.select();
    else if (select) getSelection()?.selectAllChildren(element);
    return admit();
  }

  /**
   * Says how an element is filled. A label, or a wrapper of one field, stands for that field.
   * @param {{ref: string}} request
   */
  function field({ ref }) {
    const given = elementOf(ref);
    if (!given) return { problem: "stale" };
    const inner = (shadowOf(given) ?? given).querySelectorAll("input:not([type=hidden]), textarea, select, [contenteditable=true]");
    const ticks = /** @param {Element} one */ (one) => /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/.test(c.roleOf(one));
    const element = c.isField(given) || ticks(given) ? given : (Object(given).control ?? (inner.length === 1 ? inner[0] : given));
    const found = { field: c.describe(element), checked: c.checked(element), empty: c.contentOf(element) === "" };
    if (c.disabled(element)) return { problem: "disabled" };
    if (ticks(element)) return { ...found, kind: "tick" };
    if (element.matches(SET_BY_SCRIPT)) return { ...found, kind: "choice" };
    if (element.matches(":read-write") || element.editContext) return { ...found, kind: "text" };
    return element.matches("[readonly]") ? { problem: "read-only" } : { ...found, kind: "other" };
  }

  /**
   * Puts in what has no keys: a choice, or text that is long or has line breaks.
   * @param {{ref: string, text: string}} request
   */
  function insert({ ref, text }) {
    const element = elementOf(ref);
    if (!element) return { problem: "stale" };
    if (!element.matches(SET_BY_SCRIPT)) {
      // Rich editors make the change themselves, and cancel this.
      const asked = new InputEvent("beforeinput", { inputType: "insertText", data: text, bubbles: true, cancelable: true, composed: true });
      if (element.dispatchEvent(asked)) document.execCommand("insertText", false, text);
      return {};
    }
    const control = /** @type {HTMLInputElement | HTMLSelectElement} */ (element);
    if (control instanceof HTMLSelectElement) {
      const options = Array.from(control.options).filter((one) => !one.matches(":disabled"));
      const option = options.find((one) => one.label === text) ?? options.find((one) => one.value === text) ?? options.find((one) => one.label.toLowerCase() === text.trim().toLowerCase());
      if (!option) return { problem: "without that option", detail: c.describe(control) };
      option.selected = true;
    } else {
      const before = control.value;
      control.value = text;
      if (control.value !== text.toLowerCase() && control.value !== text) {
        control.value = before;
        throw new Error(`a ${control.type} field does not take that: dates are written as 2027-01-31, and times as 18:30`);
      }
    }
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    return {};
  }

  scope.tabtillerSteps = { find, aim, through, focus, field, insert, landed, ...scope.tabtillerSteps };
}
