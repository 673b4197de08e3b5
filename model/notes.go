package model

import (
	"fmt"
	"slices"
)

// Notes is what tabtiller knows about a browser's run and Chrome does not.
// The hub owns it, and sends it whole in a NotesChanged event.
type Notes struct {
	WindowNames map[WindowID]string `json:"windowNames,omitempty"`
	Claims      map[TabID]Claim     `json:"claims,omitempty"`
	Sessions    map[string]*Session `json:"sessions,omitempty"`
	// OwnershipChanges let undo and redo bring ownership back with the tabs.
	OwnershipChanges []OwnershipChange `json:"turnovers,omitempty"`
	// Adoptions and Prompts are what waits for the person, oldest first.
	Adoptions []Adoption   `json:"adoptions,omitempty"`
	Prompts   []SitePrompt `json:"prompts,omitempty"`
	// Loss is set while tabs that a crash or a quit took are on offer.
	Loss *Loss `json:"loss,omitempty"`
	// Stashes are those that are put away, newest first. It is replaced, never edited.
	Stashes []Stash `json:"stashes,omitempty"`
}

// Stash is a layout whose tabs were put away.
type Stash struct {
	Name string `json:"name"`
	Tabs int    `json:"tabs"`
	// Color is set if it is one group.
	Color Color `json:"color,omitempty"`
	// Until is when it comes back by itself, in Unix milliseconds, or 0.
	Until int64 `json:"until,omitempty"`
}

// Loss counts the tabs that the browser had, and those of them that are open again.
type Loss struct {
	Tabs int `json:"tabs"`
	Back int `json:"back"`
}

// Describe says it of a browser, in clean words.
func (l Loss) Describe(browser string) string {
	return fmt.Sprintf("%s came back with %d of %s", Clean(browser), l.Back, Count(l.Tabs, "tab"))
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
	kept := Notes{
		OwnershipChanges: slices.Clone(n.OwnershipChanges),
		Adoptions:        slices.Clone(n.Adoptions),
		Prompts:          slices.Clone(n.Prompts),
		Loss:             n.Loss,
		Stashes:          n.Stashes,
	}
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
	for name, s := range n.Sessions {
		copied := kept.NeedSession(name)
		*copied = *s
		copied.Current = b.Follow(s.Current)
		if kept.Claims[copied.Current].Session != name {
			copied.Current = 0
		}
		if !keep(&Window{ID: s.Group.WindowID, Incognito: s.Group.Incognito}) {
			copied.Group = ManagedGroup{}
		}
	}
	return kept
}

// Lasting returns a copy of what belongs on disk: nothing from an incognito
// window, and nothing that ends with the hub.
func (n Notes) Lasting(b *Browser) Notes {
	kept := n.Only(b, func(w *Window) bool { return !w.Incognito })
	kept.Adoptions = nil
	kept.Prompts = nil
	kept.Loss = nil
	kept.Stashes = nil
	holds := map[string]bool{}
	for _, claim := range kept.Claims {
		holds[claim.Session] = true
	}
	// Even the name of a session whose tabs were all incognito may say what they were.
	for name, s := range kept.Sessions {
		s.Attended = false
		if !holds[name] && s.Group.ID == 0 && len(s.Sites)+len(s.Refused) == 0 {
			delete(kept.Sessions, name)
		}
	}
	kept.OwnershipChanges = slices.DeleteFunc(kept.OwnershipChanges, func(t OwnershipChange) bool { return len(t.Claims) == 0 })
	return kept
}

// NeedSession returns the session with this name, starting it if there is none.
func (n *Notes) NeedSession(name string) *Session {
	if n.Sessions == nil {
		n.Sessions = map[string]*Session{}
	}
	if n.Sessions[name] == nil {
		n.Sessions[name] = &Session{}
	}
	return n.Sessions[name]
}

func (n *Notes) replace(old, id TabID) {
	if claim, ok := n.Claims[old]; ok {
		delete(n.Claims, old)
		n.Claims[id] = claim
		if s := n.Sessions[claim.Session]; s != nil && s.Current == old {
			s.Current = id
		}
	}
}

// Awaits reports whether a guided adoption is waiting for a tab in a group.
func (n Notes) Awaits(id GroupID) bool {
	return slices.ContainsFunc(n.Adoptions, func(a Adoption) bool { return a.Group == id })
}

// HandTo says that an agent now works in the session. The sites that the person
// allowed or refused another agent do not pass to it.
func (s *Session) HandTo(agent string) {
	if s.Agent != "" && s.Agent != agent {
		s.Sites = nil
		s.Refused = nil
	}
	s.Agent = agent
	s.Attended = true
}
