// A listener at the top level lets a new tab wake a stopped worker.
chrome.tabs.onCreated.addListener(() => {});
