// Keeps an open popup on the section that button.js has chosen.

const FOLLOW_MS = 300;

async function follow() {
  const state = new URL(await chrome.action.getPopup({})).hash.slice(1) || "waiting";
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== state;
}

follow();
setInterval(follow, FOLLOW_MS);
