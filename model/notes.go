package model

// Notes is what tabtiller knows about a browser's run and Chrome does not.
// The hub owns it, and sends it whole in a NotesChanged event.
type Notes struct {
	WindowNames map[WindowID]string `json:"windowNames,omitempty"`
	Claims      map[TabID]Claim     `json:"claims,omitempty"`
}

// Claim is a session's hold on a tab. A tab has one at most.
type Claim struct {
	Session string `json:"session"`
	// Adopted marks a tab that is the person's and only lent.
	Adopted bool `json:"adopted,omitempty"`
}

// DefaultSession adopts tabs until another is chosen.
const DefaultSession = "main"

// NameWindow names a window; an empty name removes it.
func (n *Notes) NameWindow(id WindowID, name string) {
	if n.WindowNames == nil {
		n.WindowNames = map[WindowID]string{}
	}
	n.WindowNames[id] = name
	if name == "" {
		delete(n.WindowNames, id)
	}
}

// Claim gives a tab to a session.
func (n *Notes) Claim(id TabID, c Claim) {
	if n.Claims == nil {
		n.Claims = map[TabID]Claim{}
	}
	n.Claims[id] = c
}

// Only returns a copy that speaks only of the windows of b that pass keep, and
// of their tabs.
func (n Notes) Only(b *Browser, keep func(*Window) bool) Notes {
	var kept Notes
	for id, name := range n.WindowNames {
		if w := b.Window(id); w != nil && keep(w) {
			kept.NameWindow(id, name)
		}
	}
	for id, claim := range n.Claims {
		if t := b.Tab(id); t != nil && keep(&Window{ID: t.WindowID, Incognito: t.Incognito}) {
			kept.Claim(t.ID, claim)
		}
	}
	return kept
}

func (n *Notes) replace(old, id TabID) {
	if claim, ok := n.Claims[old]; ok {
		delete(n.Claims, old)
		n.Claims[id] = claim
	}
}
