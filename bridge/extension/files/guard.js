// A content script. Input that tabtiller sends goes to whatever is in the tab when it arrives, so
// every document swallows it unless it is the one that was aimed at. Such input has no time.
(() => {
  const scope = /** @type {import("./drive.js").Scope} */ (globalThis);
  if (scope.tabtillerGuarding?.()) return;
  const { runtime } = chrome;
  scope.tabtillerGuarding = () => runtime.id;

  /** @param {Event} event */
  function guard(event) {
    // After the extension is reloaded, a new copy of this script does the work.
    if (event.timeStamp !== 0 || !event.isTrusted || !runtime.id || scope.tabtillerAim?.admits(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  function listen() {
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "keydown", "keypress", "keyup"]) {
      addEventListener(type, guard, true);
    }
  }

  listen();
  // document.open() takes all listeners away along with the document's children.
  new MutationObserver(listen).observe(document, { childList: true });
})();
