package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/model"
)

// Type types text, as a keyboard does, into the element of a page that a JavaScript
// expression finds. Every page whose name starts with "draft" has one called field.
func (w *World) Type(tb testing.TB, name, element, text string) {
	tb.Helper()
	session := w.InPage(tb, nil, name, element+".focus()")
	Must(tb, w.Browser.CDP(Context(tb), session, "Input.insertText", map[string]any{"text": text}, nil))
	w.Detach(tb, session)
}

// Detach ends a DevTools session, which would keep its page from freezing.
func (w *World) Detach(tb testing.TB, session string) {
	tb.Helper()
	Must(tb, w.Browser.CDP(Context(tb), "", "Target.detachFromTarget", map[string]any{"sessionId": session}, nil))
}

// Play has a page make a sound, and waits until Chrome says that it does.
func (w *World) Play(tb testing.TB, name string) {
	tb.Helper()
	w.InPage(tb, nil, name, `{ const audio = new AudioContext(), tone = audio.createOscillator(); tone.connect(audio.destination); tone.start(); globalThis.tone = tone } 0`)
	w.Lists(tb, "is:audible", name)
}

// Lists waits until the tabs that the hub finds for a query are those with these names.
func (w *World) Lists(tb testing.TB, query, names string) {
	tb.Helper()
	Eventually(tb, func() error {
		client := w.NewClient()
		defer client.Close()
		rows, err := client.Tabs(Context(tb), query)
		if model.CodeOf(err) == model.Usage {
			tb.Fatal(err)
		}
		var found []string
		for _, row := range rows {
			found = append(found, nameOf(&row.Tab))
		}
		if have := strings.Join(found, " "); err == nil && have != names {
			err = fmt.Errorf("%s finds %q, not %q", query, have, names)
		}
		return err
	})
}

// Open opens pages in the last focused window, as a person does, and waits for them.
func (w *World) Open(tb testing.TB, names ...string) {
	tb.Helper()
	for _, name := range names {
		w.Chrome(tb, nil, `await chrome.tabs.create({url: %s})`, w.Address(name))
	}
	w.Loaded(tb)
}

// Close closes tabs one by one, as a person does.
func (w *World) Close(tb testing.TB, names ...string) {
	tb.Helper()
	for _, name := range names {
		w.Chrome(tb, nil, `await chrome.tabs.remove(%s)`, w.ID(tb, name))
	}
}

// CloseWindow closes the window that a page is in.
func (w *World) CloseWindow(tb testing.TB, name string) {
	tb.Helper()
	w.Chrome(tb, nil, `await chrome.windows.remove(%s)`, w.Tab(tb, name).WindowID)
}

// Navigate sends a tab to another page, and waits for it.
func (w *World) Navigate(tb testing.TB, name, to string) {
	tb.Helper()
	w.Chrome(tb, nil, `await chrome.tabs.update(%s, {url: %s})`, w.ID(tb, name), w.Address(to))
	w.Loaded(tb)
}

// Copied waits until the extension's own copy of the tabs holds some text.
func (w *World) Copied(tb testing.TB, text string) {
	tb.Helper()
	Eventually(tb, func() error {
		if stored := w.Stored(tb); !strings.Contains(stored, text) {
			return fmt.Errorf("%q is not in what the extension has stored: %.2000s", text, stored)
		}
		return nil
	})
}

// Stored returns all that the extension keeps on disk, as JSON.
func (w *World) Stored(tb testing.TB) (stored string) {
	tb.Helper()
	w.Chrome(tb, &stored, `return JSON.stringify(await chrome.storage.local.get(null))`)
	return stored
}
