package own_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// browser has tab 1 in a normal window, and tab 2 in group 9 of an incognito one.
func browser() *model.Browser {
	b := &model.Browser{}
	b.SetWindows([]*model.Window{
		{ID: 1, Type: "normal", Tabs: []*model.Tab{{ID: 1, WindowID: 1, GroupID: model.NoGroup, URL: "https://www.lent.example/x"}}},
		{ID: 2, Type: "normal", Incognito: true, Tabs: []*model.Tab{{ID: 2, WindowID: 2, GroupID: 9, Incognito: true, URL: "https://hidden.example/"}}},
	})
	b.SetGroup(&model.Group{ID: 9, WindowID: 2, Look: model.Look{Title: "hidden"}})
	for id := range model.TabID(2) {
		own.Take(b, id+1, model.Claim{Session: "s", Adopted: true})
	}
	own.Manage(b, "s", 9)
	return b
}

func TestAllowed(t *testing.T) {
	b := browser()
	for address, want := range map[string]bool{
		"https://lent.example/other": true, "http://www.lent.example:8080/": true, "https://hidden.example/": true,
		"https://given.example/": true, "https://a.b.wild.example/": true, "https://wild.example/": true,
		"https://mail.lent.example/": false, "https://mail.given.example/": false, "https://notwild.example/": false,
		"https://given.example.other.example/": false, "https://given.example@other.example/": false,
		`https://other.example\@given.example/`: false, "https://other.example/?https://given.example/": false,
		"file://given.example/x": false, "blob:https://given.example/1": false, "about:blank": false, "https:///": false,
	} {
		if own.Allowed(b, "s", []string{"given.example", "*.wild.example"}, address) != want {
			t.Errorf("%s should be allowed = %t", address, want)
		}
	}
	if own.Allowed(b, "other", nil, "https://lent.example/") {
		t.Error("a loan to one session allows another")
	}
}

func TestParseSite(t *testing.T) {
	for typed, want := range map[string]string{
		" Example.COM ": "example.com", "*.example.com": "*.example.com", "bücher.example": "xn--bcher-kva.example", "127.0.0.1": "127.0.0.1", "[::1]": "[::1]",
		"": "", "*": "", "*.": "", "https://example.com": "", "example.com:80": "", "example.com/x": "", "a b": "", "%65xample.com": "",
	} {
		if have, err := own.ParseSite(typed); have != want || (err == nil) != (want != "") {
			t.Errorf("%q is %q, %v", typed, have, err)
		}
	}
}

func TestNothingIncognitoLasts(t *testing.T) {
	b := browser()
	own.Remember(&b.Notes, own.Snapshot(b, "s", []model.TabID{1, 2}))
	b.Notes.Adoptions = []model.Adoption{{State: "hidden"}}
	saved, err := json.Marshal(b.Notes.Lasting(b))
	if text := string(saved); err != nil || strings.Contains(text, "hidden") || strings.Contains(text, `"2"`) || !strings.Contains(text, "lent.example") {
		t.Errorf("the notes on disk would be %s, %v", saved, err)
	}
	if own.Current(b, "s") != 2 || own.Managed(b, "s") == nil {
		t.Error("saving changed the notes in memory")
	}
}
