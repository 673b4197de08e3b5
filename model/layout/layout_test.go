package layout_test

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/model/layout"
)

// The files in testdata/v1 are never edited: every release must open them.
func TestVersion1FilesOpen(t *testing.T) {
	for file, want := range map[string]layout.Layout{
		"minimal.json": {Version: layout.Version, Name: "least", Windows: []layout.Window{
			{Groups: []layout.Group{}, Tabs: []layout.Tab{{URL: "https://example.com/"}}},
		}},
		"full.json": {Version: layout.Version, Name: "Büro / 調査", Saved: time.Date(2026, 3, 4, 5, 6, 7, 0, time.UTC), Windows: []layout.Window{
			{
				Name: "Work",
				Groups: []layout.Group{
					{ID: 1, Title: "Docs", Color: "blue"}, {ID: 2, Title: "Docs", Color: "red", Collapsed: true}, {ID: 3, Color: "orange"},
				},
				Tabs: []layout.Tab{
					{URL: "https://mail.example.com/", Title: "Inbox (3)", Pinned: true},
					{URL: "https://example.com/a?x=1&y=2", Title: "A | \u202eB", Active: true, Group: 1},
					{URL: "https://example.com/b", Group: 2},
					{URL: "file:///notes.txt", Title: "Notes", Group: 3},
				},
			},
			{Groups: []layout.Group{}, Tabs: []layout.Tab{{URL: "chrome://settings/", Title: "Settings"}}},
		}},
	} {
		data, err := os.ReadFile("testdata/v1/" + file)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := layout.Decode(data); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v\n got %+v\nwant %+v", file, err, got, want)
		}
	}
}

func TestEncodeShape(t *testing.T) {
	var out bytes.Buffer
	if err := layout.Encode(&out, layout.Layout{Name: "n", Windows: []layout.Window{{Tabs: []layout.Tab{{URL: "u", Title: "\u009b&"}}}}}); err != nil {
		t.Fatal(err)
	}
	want := `{"version":1,"name":"n","windows":[{"groups":[],"tabs":[{"url":"u","title":"\u009b&","pinned":false,"group":null}]}]}`
	if got := strings.Join(strings.Fields(out.String()), ""); got != want {
		t.Errorf("got %s", got)
	}
}

func TestDecodeRefuses(t *testing.T) {
	const v1 = `{"version":1,"windows":`
	for _, c := range []struct {
		in, says string
		is       error
	}{
		{`{"version":2,"windows":"any shape"}`, "format version 2", layout.ErrNewer},
		{``, "invalid JSON", layout.ErrDamaged},
		{v1 + "\n[{", "line 2", layout.ErrDamaged},
		{v1 + `[]} x`, "invalid JSON", layout.ErrDamaged},
		{v1 + strings.Repeat("[", 20000), "depth", layout.ErrDamaged},
		{v1 + "[],\"name\":\"\xff\"}", "UTF-8", layout.ErrDamaged},
		{`{"windows":[]}`, "no format version", layout.ErrDamaged},
		{`{"version":1}`, `no "windows"`, layout.ErrDamaged},
		{v1 + `[{}]}`, `window 1 has no "tabs"`, layout.ErrDamaged},
		{v1 + `[{"tabs":[{"url":7}]}]}`, `url" has the wrong type`, layout.ErrDamaged},
		{v1 + `[{"tabs":[{"title":"t"}]}]}`, "tab 1 has no URL", layout.ErrDamaged},
		{v1 + `[{"tabs":[{"url":"u","group":4}]}]}`, "in group 4", layout.ErrDamaged},
		{v1 + `[{"groups":[{"id":1},{"id":1}],"tabs":[]}]}`, "group 2 has no id", layout.ErrDamaged},
	} {
		if _, err := layout.Decode([]byte(c.in)); !errors.Is(err, c.is) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%.60q: got %v, want %q", c.in, err, c.says)
		}
	}
}

func TestNormalized(t *testing.T) {
	got := layout.Layout{Windows: []layout.Window{{}, {
		Groups: []layout.Group{{ID: 9, Title: "empty"}, {ID: 7, Title: "y", Color: "mauve"}, {ID: 5, Title: "x", Color: "Blue"}},
		Tabs: []layout.Tab{
			{URL: "a", Group: 5}, {URL: "b", Active: true}, {URL: "c", Group: 7, Active: true}, {Group: 9},
			{URL: "d", Group: 5}, {URL: "e", Group: 7, Pinned: true}, {URL: "f", Group: 3},
		},
	}}}.Normalized()
	want := []layout.Window{{
		Groups: []layout.Group{{ID: 1, Title: "x", Color: "blue"}, {ID: 2, Title: "y", Color: "grey"}},
		Tabs: []layout.Tab{
			{URL: "e", Pinned: true}, {URL: "a", Group: 1}, {URL: "d", Group: 1}, {URL: "b", Active: true}, {URL: "c", Group: 2}, {URL: "f"},
		},
	}}
	if !reflect.DeepEqual(got.Windows, want) {
		t.Errorf("got %+v", got.Windows)
	}
}

func FuzzDecode(f *testing.F) {
	full, err := os.ReadFile("testdata/v1/full.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(full)
	f.Add([]byte(`{"version":1,"windows":[{"groups":[{"id":-4}],"tabs":[{"url":"u","group":-4}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := layout.Decode(data)
		if err != nil {
			return
		}
		var out bytes.Buffer
		if err := layout.Encode(&out, l); err != nil {
			t.Fatal(err)
		}
		if again, err := layout.Decode(out.Bytes()); err != nil || !reflect.DeepEqual(again.Windows, l.Windows) {
			t.Errorf("%v: %+v became %+v", err, l, again)
		}
	})
}
