// The toolbar button, which shows whether the hub is connected.

const LOOKS = {
  connected: { title: "connected", text: "", color: "#5f6368" },
  waiting: { title: "not connected", text: "off", color: "#5f6368" },
  refused: { title: "not paired", text: "!", color: "#c5221f" },
};

let shown = "";

/** @param {keyof typeof LOOKS} state */
export function show(state) {
  if (state === shown) return;
  shown = state;
  const { title, text, color } = LOOKS[state];
  chrome.action.setTitle({ title: `tabtiller: ${title}` });
  chrome.action.setBadgeBackgroundColor({ color });
  chrome.action.setBadgeText({ text });
  // The fragment names the section of the popup that is shown.
  chrome.action.setPopup({ popup: `popup.html#${state}` });
}
