// Asks for the bookmarks and the history. Chrome takes that request only from a click in the
// extension's own page.

/** @type {chrome.permissions.Permissions} */
const wanted = { permissions: ["bookmarks", "history"] };
const allow = /** @type {HTMLButtonElement} */ (document.getElementById("allow"));
const refuse = /** @type {HTMLButtonElement} */ (document.getElementById("refuse"));

async function leave() {
  const { id = 0 } = (await chrome.tabs.getCurrent()) ?? {};
  await chrome.tabs.remove(id);
}

allow.addEventListener("click", async () => {
  if (await chrome.permissions.request(wanted)) await leave();
});
refuse.addEventListener("click", leave);
allow.focus();
