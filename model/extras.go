package model

import "cmp"

// Extras is what the extension knows about a tab and Chrome does not.
type Extras struct {
	// Used is when it was last shown or left, in Unix milliseconds; 0 if not in this run.
	Used     float64 `json:"used,omitempty"`
	Restored *Page   `json:"restored,omitempty"`
	// Opened and Opener are as in a Tab.
	Opened float64 `json:"opened,omitempty"`
	Opener TabID   `json:"opener,omitempty"`
	// TypedBy is "person" or "debugger" while its page holds typed text.
	TypedBy string `json:"typedBy,omitempty"`
}

// SetExtras takes in a tab's extras. What a session has typed into a tab of its
// own does not make that tab edited.
func (b *Browser) SetExtras(id TabID, extras Extras) {
	t := b.Tab(id)
	if t == nil {
		return
	}
	claim, held := b.Notes.Claims[t.ID]
	sessionsOwn := held && !claim.Adopted
	t.Edited = extras.TypedBy == "person" || extras.TypedBy != "" && !sessionsOwn
	t.TypedByHand = extras.TypedBy == "person"
	t.Restored = extras.Restored
	t.Opened = cmp.Or(t.Opened, extras.Opened)
	t.Opener = cmp.Or(t.Opener, extras.Opener)
	if extras.Used > 0 && (!t.Shown() || extras.Used > t.LastAccessed) {
		t.LastAccessed = extras.Used
	}
}

// Extras returns the extras that would give the tab its present state.
func (t *Tab) Extras() Extras {
	extras := Extras{Used: t.LastAccessed, Restored: t.Restored, Opened: t.Opened, Opener: t.Opener}
	if t.Edited {
		extras.TypedBy = "person"
	}
	return extras
}

// Page is an address with its title.
type Page struct {
	URL   string `json:"url"`
	Title string `json:"title"`
}

// Page returns what to save of a tab. That is the page that it was reopened for
// while it shows another, such as a login page, or has not finished loading.
func (t *Tab) Page() Page {
	switch {
	case t.Restored == nil:
	case t.Redirected():
		return *t.Restored
	case t.Restored.Title != "" && (t.Asleep() || t.Loading()):
		return Page{t.Address(), t.Restored.Title}
	}
	return Page{t.Address(), t.Title}
}

// Redirected reports whether a reopened tab is not at the page that it was reopened for.
func (t *Tab) Redirected() bool {
	return t.Restored != nil && t.Restored.URL != t.Address() && PageKey(t.Restored.URL) != PageKey(t.Address())
}
