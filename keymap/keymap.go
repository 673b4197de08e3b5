package keymap

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Map is the table with the user's keys in it.
type Map struct {
	// chosen holds the actions whose keys the user has set.
	chosen map[Action]bool
	// Bindings are in the order of the help.
	Bindings []Binding
}

// Default returns the keys of someone who has changed none.
func Default() *Map { return &Map{Bindings: slices.Concat(table()...), chosen: map[Action]bool{}} }

// Problem is an override that cannot be used.
type Problem struct {
	// Action is the name, as the user wrote it, whose line is at fault.
	Action  string
	Message string
}

func (p *Problem) Error() string { return p.Message }

// New returns the table with some actions' keys replaced. An empty list leaves
// an action without a key. The error is a *Problem.
func New[Keys ~[]string](overrides map[string]Keys) (*Map, error) {
	m := Default()
	names := slices.Sorted(maps.Keys(overrides))
	for _, name := range names {
		b := m.Find(Action(name))
		if b == nil {
			return nil, &Problem{name, fmt.Sprintf("%q is not an action; the nearest is %s", name, m.nearest(name))}
		}
		m.chosen[b.Action] = true
		b.Keys = nil
		for _, written := range overrides[name] {
			key, err := normalize(written)
			if err != nil {
				return nil, &Problem{name, err.Error()}
			}
			if b.Modes&Text != 0 && (utf8.RuneCountInString(key) == 1 || key == "space") {
				const format = "%s is used while typing, so %q would no longer be text: add ctrl+ or alt+"
				return nil, &Problem{name, fmt.Sprintf(format, name, key)}
			}
			b.Keys = append(b.Keys, key)
		}
	}
	for i := range m.Bindings {
		b := &m.Bindings[i]
		if b.GivesUpKey && !m.chosen[b.Action] {
			b.Keys = slices.DeleteFunc(b.Keys, func(key string) bool {
				return m.clash(&Binding{Action: b.Action, Keys: []string{key}, Modes: b.Modes}) != nil
			})
		}
	}
	for _, name := range names {
		if err := m.clash(m.Find(Action(name))); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// AddCommand gives a key on the tree to one of the user's own commands, and returns its action.
// An action that has the key by default loses it.
func (m *Map) AddCommand(name, written string) (Action, error) {
	key, err := normalize(written)
	if err != nil {
		return "", err
	}
	if other := m.Find(m.Lookup(Browse, key)); other != nil && (m.chosen[other.Action] || other.Action == "back") {
		return "", fmt.Errorf("%q is already the key of: %s", key, other.Help)
	} else if other != nil {
		other.Keys = slices.DeleteFunc(other.Keys, func(own string) bool { return own == key })
	}
	action := Action("command " + key)
	m.chosen[action] = true
	m.Bindings = append(m.Bindings, Binding{Action: action, Keys: keys(key), Modes: Browse, On: tabs, Help: name, Section: "Commands"})
	return action, nil
}

func (m *Map) nearest(name string) Action {
	distance := func(b Binding) int { return levenshtein.ComputeDistance(fmt.Sprintf("%.40s", name), string(b.Action)) }
	return slices.MinFunc(m.Bindings, func(x, y Binding) int { return distance(x) - distance(y) }).Action
}

func (m *Map) clash(b *Binding) error {
	for _, other := range m.Bindings {
		for _, key := range b.Keys {
			if other.Action != b.Action && other.Modes&b.Modes != 0 && slices.Contains(other.Keys, key) {
				const format = "%q is the key of both %s and %s: give %[3]s another key, or none with %[3]s = []"
				return &Problem{string(b.Action), fmt.Sprintf(format, key, b.Action, other.Action)}
			}
		}
	}
	return nil
}

// Find returns an action's binding, or nil.
func (m *Map) Find(action Action) *Binding {
	for i := range m.Bindings {
		if m.Bindings[i].Action == action {
			return &m.Bindings[i]
		}
	}
	return nil
}

// Lookup returns what a key does in a mode, or "".
func (m *Map) Lookup(mode Mode, key string) Action {
	for i := range m.Bindings {
		if b := &m.Bindings[i]; b.Modes&mode != 0 && slices.Contains(b.Keys, key) {
			return b.Action
		}
	}
	return ""
}

// Key returns the first key of each action, for showing.
func (m *Map) Key(actions ...Action) string {
	var first []string
	for _, action := range actions {
		if keys := m.Find(action).Keys; len(keys) > 0 {
			first = append(first, keys[0])
		}
	}
	return strings.Join(first, "/")
}

// Hint is a key and a word for what it does.
type Hint struct{ Key, Text string }

// Hint returns the hint that these actions' keys do what text says.
func (m *Map) Hint(text string, actions ...Action) Hint { return Hint{m.Key(actions...), text} }

// Footer returns the hints for a kind of row, the most useful first.
func (m *Map) Footer(row Rows) (hints []Hint) {
	for _, b := range m.Bindings {
		if b.HintOn&row != 0 && len(b.Keys) > 0 {
			hints = append(hints, Hint{b.Keys[0], b.Hint})
		}
	}
	return hints
}

// Markdown writes the key reference.
func (m *Map) Markdown() string {
	var text strings.Builder
	section := ""
	for _, b := range m.Bindings {
		if b.Section != section {
			section = b.Section
			fmt.Fprintf(&text, "\n## %s\n\n| Keys | Does | Name in config.toml |\n|---|---|---|\n", section)
		}
		fmt.Fprintf(&text, "| `%s` | %s | `%s` |\n", strings.Join(b.Keys, "` `"), b.Help, b.Action)
	}
	return text.String()[1:]
}
