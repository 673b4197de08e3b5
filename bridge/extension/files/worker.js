// The service worker. It keeps one connection to the hub on this computer, and
// changes tabs only as that hub asks: see ops.js.

import { keepConnected } from "./link.js";
import { noteReplacement } from "./identity.js";
import { renewWitnesses } from "./run.js";

// Chrome wakes a stopped worker only for listeners added at the top level.
// run.js has those for the browser's start and the extension's.
const wake = () => {};
chrome.alarms.onAlarm.addListener(wake);
chrome.tabs.onCreated.addListener(wake);
chrome.tabs.onActivated.addListener(renewWitnesses);
chrome.windows.onFocusChanged.addListener(renewWitnesses);
chrome.tabs.onReplaced.addListener(noteReplacement);
chrome.alarms.create("wake", { periodInMinutes: 0.5 });

// Any extension call resets the 30 s after which Chrome stops an idle worker.
setInterval(() => chrome.runtime.getPlatformInfo(), 20_000);

// Content scripts could otherwise read the copy of the tabs. Older browsers refuse.
chrome.storage.local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" }).catch(() => {});

keepConnected();
