// The page by which the hub asks the person for a tab or for a site. What it
// says comes from its query, and is only ever set as text. It answers through
// its fragment, or by closing.

const WATCH_MS = 1000;
// A click that was meant for the page shown before must not land on Allow.
const ARMING_MS = 600;

const query = new URLSearchParams(location.search);
const session = query.get("session") ?? "";
const site = query.get("site");

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

async function close() {
  const tab = await chrome.tabs.getCurrent();
  if (tab?.id) await chrome.tabs.remove(tab.id);
}

function askForSite() {
  document.title = `Allow ${site}?`;
  element("question").textContent = `Let the agent “${session}” use ${site}?`;
  const page = query.get("page");
  const who = query.get("who");
  element("about").textContent = [
    who && `Asked by: ${who}.`,
    "It could then open, read and drive pages of that site, logged in as you, until it finishes or leaves.",
    page ? "It wants to open:" : "Its reason:",
  ]
    .filter(Boolean)
    .join(" ");
  element("quote").textContent = page || query.get("why");
  element("refuse").textContent = "Deny";
  element("refuse").onclick = () => location.replace("#deny");
  element("allow").hidden = false;
  element("allow").onclick = () => location.replace("#allow");
  setTimeout(() => element("allow").removeAttribute("disabled"), ARMING_MS);
}

function askForTab() {
  document.title = "Drag a tab here";
  element("question").textContent = `Lend a tab to “${session}”`;
  element("about").textContent = `Asked by: ${query.get("who")}. The session will be able to read and drive the tab, and other pages of its site, logged in as you.`;
  element("quote").textContent = query.get("why");
  for (const step of query.getAll("step")) element("steps").appendChild(document.createElement("li")).textContent = step;
  element("refuse").onclick = close;
}

/** Clears up after a hub that can no longer do so. */
async function leave() {
  try {
    const { id, groupId = -1 } = (await chrome.tabs.getCurrent()) ?? {};
    if (!site && groupId >= 0 && (await chrome.tabGroups.get(groupId)).title === session) {
      for (const tab of await chrome.tabs.query({ groupId })) {
        if (tab.id && tab.id !== id && !query.getAll("held").includes(String(tab.id))) await chrome.tabs.ungroup(tab.id);
      }
    }
    await close();
  } catch {
    // A tab is being dragged. The next look tries again.
  }
}

async function watchHub() {
  const { port } = await (await fetch("pairing.json")).json();
  setInterval(() => fetch(`http://127.0.0.1:${port}/`, { method: "HEAD", mode: "no-cors", credentials: "omit", cache: "no-store" }).catch(leave), WATCH_MS);
}

if (site) askForSite();
else askForTab();
watchHub();
