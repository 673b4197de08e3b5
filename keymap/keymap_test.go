package keymap

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestDefaultsAreSound(t *testing.T) {
	m, reference := Default(), Default().Markdown()
	for i, b := range m.Bindings {
		if err := m.clash(&b); err != nil {
			t.Error(err)
		}
		for _, key := range b.Keys {
			if normal, err := normalize(key); normal != key {
				t.Errorf("%s: %q is spelt %q (%v)", b.Action, key, normal, err)
			}
		}
		if m.Find(b.Action) != &m.Bindings[i] {
			t.Errorf("%s is in the table twice", b.Action)
		}
		if b.On != 0 && b.HintOn&^(b.On|Marks) != 0 {
			t.Errorf("%s is hinted where it does not work", b.Action)
		}
		if !strings.Contains(reference, b.Help+" | `"+string(b.Action)+"`") {
			t.Errorf("the reference lacks %s", b.Action)
		}
	}
}

func TestOverrides(t *testing.T) {
	m, err := New(map[string][]string{"close": {"p", "Ctrl+W", "shift+b", "alt+X"}, "pin": {"x"}, "copy": {}})
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]Action{"p": "close", "ctrl+w": "close", "B": "close", "alt+shift+x": "close", "x": "pin", "y": ""} {
		if got := m.Lookup(Browse, key); got != want {
			t.Errorf("%s does %q, not %q", key, got, want)
		}
	}
	if footer := m.Footer(LooseTab); !slices.Contains(footer, Hint{"p", "close"}) || slices.ContainsFunc(footer, func(h Hint) bool { return h.Text == "copy" }) {
		t.Errorf("the footer is %v", footer)
	}
}

func TestBadOverrides(t *testing.T) {
	for _, c := range [][3]string{
		{"clsoe", "d", "the nearest is close"},
		{"close", "t", "both close and group"},
		{"down", "d", "both down and dedupe"},
		{"close", "control-x", "is not a key"},
		{"close", "", "is not a key"},
		{"close", "shift+1", "depends on the keyboard"},
		{"close", "ctrl+c", "always backs out"},
		{"back", "b", "used while typing"},
	} {
		_, err := New(map[string][]string{c[0]: {c[1]}})
		if problem, ok := errors.AsType[*Problem](err); !ok || problem.Action != c[0] || !strings.Contains(problem.Message, c[2]) {
			t.Errorf("%s = %q: %v", c[0], c[1], err)
		}
	}
}

func TestAKeyInTheConfigWinsOverANewerDefault(t *testing.T) {
	m, err := New(map[string][]string{"close": {"b"}})
	if err != nil {
		t.Fatal(err)
	}
	if m.Key("close") != "b" || m.Key("recover") != "" || m.Key("dismiss") != "B" {
		t.Errorf("close is %q, recover %q and dismiss %q", m.Key("close"), m.Key("recover"), m.Key("dismiss"))
	}
}
