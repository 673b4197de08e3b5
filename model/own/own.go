// Package own holds the rules of ownership: which tabs a session holds, when its
// group stops being its own, which sites it may use, and how tabs are given back.
package own

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/model"
)

const maxName = 60

// CheckName refuses a name that could not stand on a group or in a list.
func CheckName(name string) error {
	clean := name == strings.TrimSpace(name) && name == model.Clean(name)
	if name == "" || !clean || utf8.RuneCountInString(name) > maxName {
		return model.Errorf(model.Usage,
			"a session's name is 1 to %d characters on one line, with no space at either end", maxName)
	}
	return nil
}

// NameTaken is the error for a name that another session has.
func NameTaken(name string) error {
	return model.Errorf(model.Usage, "the name %q is taken: choose another", name)
}

// NoSession is the error for a name that no session has.
func NoSession(name string) error {
	return model.Errorf(model.Failed, "there is no session %q: `tabtiller session list` shows them", name)
}

// Held returns a session's tabs in the order in which it got them.
func Held(b *model.Browser, name string) (tabs []*model.Tab) {
	for id, claim := range b.Notes.Claims {
		if t := b.Tab(id); t != nil && claim.Session == name {
			tabs = append(tabs, t)
		}
	}
	slices.SortFunc(tabs, func(x, y *model.Tab) int { return b.Notes.Claims[x.ID].Order - b.Notes.Claims[y.ID].Order })
	return tabs
}

// Holds reports whether the session holds the tab that has, or had, this id.
func Holds(b *model.Browser, name string, id model.TabID) bool {
	claim, ok := b.Notes.Claims[b.Follow(id)]
	return ok && claim.Session == name
}

// Current returns the session's current tab. Once the one that it chose has gone, that is the one
// before, or else its newest. It is 0 if it has none.
func Current(b *model.Browser, name string) model.TabID {
	if s := b.Notes.Sessions[name]; s != nil {
		for _, id := range []model.TabID{s.Current, s.Earlier} {
			if Holds(b, name, id) {
				return b.Follow(id)
			}
		}
	}
	if tabs := Held(b, name); len(tabs) > 0 {
		return tabs[len(tabs)-1].ID
	}
	return 0
}

// Room refuses more tabs than a session may hold.
func Room(b *model.Browser, name string, more, limit int) error {
	if held := len(Held(b, name)); held+more > limit {
		return model.Errorf(model.TabLimitExceeded,
			"the session %q holds %s, and %d more would pass its limit of %d: "+
				"close some, or raise session_tabs in config.toml",
			name, model.Count(held, "tab"), more, limit)
	}
	return nil
}

// Free refuses a tab that has closed, or that another session holds.
func Free(b *model.Browser, name string, id model.TabID) error {
	t := b.Tab(id)
	if t == nil {
		return model.NoTab(id)
	}
	if claim, owned := b.Notes.Claims[t.ID]; owned && claim.Session != name {
		return model.Errorf(model.NotOwned, "tab %d belongs to the session %q: release it first", t.ID, claim.Session)
	}
	return nil
}

// Take gives a tab to a session, unless it has closed or has an owner. Lending a
// tab allows the session its site for as long as it is lent.
func Take(b *model.Browser, id model.TabID, claim model.Claim) bool {
	t := b.Tab(id)
	if _, owned := b.Notes.Claims[b.Follow(id)]; t == nil || owned {
		return false
	}
	for _, other := range b.Notes.Claims {
		claim.Order = max(claim.Order, other.Order+1)
	}
	b.Notes.NeedSession(claim.Session)
	if claim.Adopted && model.Web(t.URL) {
		claim.Site = model.Host(t.URL)
	}
	if claim.Adopted || Current(b, claim.Session) == 0 {
		MakeCurrent(b, claim.Session, t.ID)
	}
	b.Notes.Claim(t.ID, claim)
	return true
}

// MakeCurrent makes a tab a session's current one.
func MakeCurrent(b *model.Browser, name string, id model.TabID) {
	if before := Current(b, name); before != id {
		b.Notes.NeedSession(name).Earlier = before
	}
	b.Notes.NeedSession(name).Current = id
}

// ClearAutoMuted clears a claim's AutoMuted, because someone has muted or unmuted the tab on
// purpose. It reports whether that changed anything.
func ClearAutoMuted(b *model.Browser, id model.TabID) bool {
	claim := b.Notes.Claims[b.Follow(id)]
	if !claim.AutoMuted {
		return false
	}
	claim.AutoMuted = false
	b.Notes.Claim(b.Follow(id), claim)
	return true
}

// Rename gives all that is noted under one name to another.
func Rename(n *model.Notes, old, name string) {
	n.Sessions[name] = n.Sessions[old]
	delete(n.Sessions, old)
	for id, claim := range n.Claims {
		if claim.Session == old {
			claim.Session = name
			n.Claims[id] = claim
		}
	}
	rename := func(session *string) {
		if *session == old {
			*session = name
		}
	}
	for i := range n.Adoptions {
		rename(&n.Adoptions[i].Session)
	}
	for i := range n.Prompts {
		rename(&n.Prompts[i].Session)
	}
	for i := range n.OwnershipChanges {
		rename(&n.OwnershipChanges[i].Name)
	}
}

// LeftOver is the State of a session whose agent has gone without finishing.
const LeftOver = "left over"

// Summary is a session as it is listed.
type Summary struct {
	Name    string `json:"name"`
	Browser string `json:"browser"`
	// State is "open", "agent" while one is connected, or "left over".
	State string `json:"state"`
	// Tabs are all that it holds, and Adopted those of them that are only lent.
	Tabs    []model.TabID `json:"tabs"`
	Adopted []model.TabID `json:"adopted"`
	Current model.TabID   `json:"activeTabId,omitempty"`
	Group   model.GroupID `json:"groupId,omitempty"`
	Sites   []string      `json:"sites"`
	Refused []string      `json:"refused,omitempty"`
}

// Summaries lists a browser's sessions by name.
func Summaries(b *model.Browser) (list []Summary) {
	for _, name := range slices.Sorted(maps.Keys(b.Notes.Sessions)) {
		s := b.Notes.Sessions[name]
		row := Summary{
			Name: name, Browser: b.Name, State: "open", Tabs: model.IDs(Held(b, name)), Adopted: []model.TabID{},
			Current: Current(b, name), Sites: append([]string{}, s.Sites...), Refused: s.Refused,
		}
		if s.LeftOver() {
			row.State = LeftOver
		} else if s.Attended {
			row.State = "agent"
		}
		for _, id := range row.Tabs {
			if b.Notes.Claims[id].Adopted {
				row.Adopted = append(row.Adopted, id)
			}
			if site := b.Notes.Claims[id].Site; site != "" && !b.Tab(id).Incognito && !slices.Contains(row.Sites, site) {
				row.Sites = append(row.Sites, site)
			}
		}
		if g := Managed(b, name); g != nil {
			row.Group = g.ID
		}
		list = append(list, row)
	}
	return list
}
