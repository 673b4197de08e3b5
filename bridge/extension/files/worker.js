// The service worker. It keeps one connection to the hub on this computer, and
// does only what that hub asks: see ops.js.

import { keepConnected } from "./link.js";
import { noteReplacement } from "./identity.js";

// Chrome wakes a stopped worker only for listeners added at the top level.
// Waking is all that most of these are for.
const wake = () => {};
chrome.runtime.onStartup.addListener(wake);
chrome.runtime.onInstalled.addListener(wake);
chrome.alarms.onAlarm.addListener(wake);
chrome.tabs.onCreated.addListener(wake);
chrome.tabs.onActivated.addListener(wake);
chrome.windows.onFocusChanged.addListener(wake);
chrome.tabs.onReplaced.addListener(noteReplacement);
chrome.alarms.create("wake", { periodInMinutes: 0.5 });

// Any extension call resets the 30 s after which Chrome stops an idle worker.
setInterval(() => chrome.runtime.getPlatformInfo(), 20_000);

keepConnected();
