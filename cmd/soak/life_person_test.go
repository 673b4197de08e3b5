//go:build unix

package soak

import (
	"fmt"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model"
)

// What the person does in the browser.

func (l *life) opens() {
	if len(l.kept) > 40 {
		l.closesAWindow()
		return
	}
	var urls []string
	for range 2 + l.random.IntN(3) {
		urls = append(urls, l.Address(l.newPage()))
	}
	l.note("opens %v", urls)
	if l.random.IntN(3) == 0 {
		l.Chrome(l.t, nil, `await chrome.windows.create({url: %s})`, urls)
	} else {
		l.Chrome(l.t, nil, `for (const url of %s) await chrome.tabs.create({url})`, urls)
	}
	l.Loaded(l.t)
	l.Mirrored(l.t)
}

func (l *life) types() {
	name, tab := l.pick(func(name string, _ *model.Tab) bool { return strings.HasPrefix(name, "draft") && l.typed[name] == 0 })
	if name == "" {
		return
	}
	l.note("types into %s", name)
	l.Chrome(l.t, nil, `await chrome.tabs.update(%s, {active: true})`, tab.ID)
	if tab.Asleep() {
		// With no screen, showing a tab does not always wake it.
		l.Chrome(l.t, nil, `await chrome.tabs.reload(%s)`, tab.ID)
	}
	browsertest.Eventually(l.t, func() error {
		if tab = l.open()[name][0]; tab.Status != "complete" {
			return fmt.Errorf("%s has not loaded:\n%s", name, browsertest.Dump(l.Truth(l.t)))
		}
		return nil
	})
	l.Type(l.t, name, "field", "words")
	l.typed[name] = tab.ID
	// And goes on to another tab, which leaves this one free to sleep.
	l.Chrome(l.t, nil, `await chrome.tabs.create({url: %s, windowId: %s})`, l.Address(l.newPage()), tab.WindowID)
}

func (l *life) navigates() {
	name, tab := l.pick(func(_ string, tab *model.Tab) bool { return !tab.Pinned })
	if name == "" {
		return
	}
	to := l.newPage()
	l.note("goes from %s to %s", name, to)
	l.forget(name)
	l.Chrome(l.t, nil, `await chrome.tabs.update(%s, {url: %s, active: true})`, tab.ID, l.Address(to))
}

func (l *life) pinsATab() {
	name, tab := l.pick(anyTab)
	l.note("sets the pin of %s to %t", name, !tab.Pinned)
	l.pins[name] = !tab.Pinned
	l.Chrome(l.t, nil, `await chrome.tabs.update(%s, {pinned: %s})`, tab.ID, !tab.Pinned)
}

func (l *life) closesATab() {
	name, tab := l.pick(anyTab)
	l.note("closes %s", name)
	l.forget(name)
	l.Chrome(l.t, nil, `await chrome.tabs.remove(%s)`, tab.ID)
}

// closesAWindow closes one and goes on working, so it was not closed on the way out.
func (l *life) closesAWindow() {
	open := l.open()
	_, tab := l.pick(func(_ string, tab *model.Tab) bool { return tab.WindowID != open["home"][0].WindowID })
	if tab == nil {
		for range 4 {
			l.closesATab()
		}
		return
	}
	for name, tabs := range open {
		if tabs[0].WindowID == tab.WindowID {
			l.note("closes %s with its window", name)
			l.forget(name)
		}
	}
	l.Chrome(l.t, nil, `await chrome.windows.remove(%s); await chrome.tabs.create({url: %s})`, tab.WindowID, l.Address(l.newPage()))
}

// idles lets time pass, which is the step itself and not a wait for something.
func (l *life) idles() {
	l.note("idles")
	time.Sleep(2500 * time.Millisecond)
}
