package model

import "strings"

// Protection is a set of the states that keep a tab out of a bulk close or sleep.
type Protection uint8

// The protecting states.
const (
	Pinned Protection = 1 << iota
	Playing
	Edited

	AllProtections = Pinned | Playing | Edited
)

// Protection returns the protecting states that the tab is in.
func (t *Tab) Protection() (p Protection) {
	if t.Pinned {
		p |= Pinned
	}
	if t.Audible {
		p |= Playing
	}
	if t.Edited {
		p |= Edited
	}
	return p
}

// String names the states, the most important first: "edited, pinned".
func (p Protection) String() string {
	var names []string
	for i, name := range []string{"edited", "playing", "pinned"} {
		if p&(Edited>>i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// Seen is a tab as it was when someone decided to close it or put it to sleep.
type Seen struct {
	// URL is empty if the decision did not depend on the page.
	URL        string     `json:"url,omitempty"`
	Protection Protection `json:"protection,omitempty"`
}

// Seen returns the tab as it is now.
func (t *Tab) Seen() Seen { return Seen{t.URL, t.Protection()} }

// Navigated is what Seen.Changed says of a tab that has gone to another page.
const Navigated = "navigated"

// Changed says how the tab has changed since it was seen, in a way that voids the
// decision: Navigated, or the Protection that it has gained. Otherwise it is empty.
func (s Seen) Changed(t *Tab) string {
	if s.URL != "" && s.URL != t.URL {
		return Navigated
	}
	return (t.Protection() &^ s.Protection).String()
}

// SeenNow returns tabs as they are now, by id.
func SeenNow(tabs []*Tab) map[TabID]Seen {
	seen := make(map[TabID]Seen, len(tabs))
	for _, t := range tabs {
		seen[t.ID] = t.Seen()
	}
	return seen
}
