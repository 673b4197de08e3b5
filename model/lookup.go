package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// State is every connected browser, ordered by name.
type State struct {
	Browsers []*Browser `json:"browsers"`
	// Away names the browsers that have connected before and are not connected now.
	Away []string `json:"away,omitempty"`
}

// Browser returns the browser with this id, or nil.
func (s *State) Browser(id string) *Browser {
	for _, b := range s.Browsers {
		if b.ID == id {
			return b
		}
	}
	return nil
}

// Apply hands an event to the browser that it came from.
func (s *State) Apply(e Event) error {
	if b := s.Browser(e.Browser); b != nil {
		return b.Apply(e)
	}
	return nil
}

// FindGroup returns the one group with this id or title. An exact title wins
// over one that differs in case or accents. A group that waits for a tab loses to
// any other, since an agent may have chosen its title.
func (b *Browser) FindGroup(ref string) (*Group, error) {
	found := b.OrderedGroups()
	if i := slices.IndexFunc(found, func(g *Group) bool { return strconv.Itoa(int(g.ID)) == ref }); i >= 0 {
		return found[i], nil
	}
	title := func(g *Group) string { return g.Title }
	others := slices.DeleteFunc(slices.Clone(found), func(g *Group) bool { return b.Notes.Awaits(g.ID) })
	others = named(others, ref, title)
	if others != nil {
		found = others
	} else {
		found = named(found, ref, title)
	}
	switch len(found) {
	case 0:
		return nil, Errorf(GroupNotFound, "there is no group %q: `tabtiller groups` lists them", ref)
	case 1:
		return found[0], nil
	}
	candidates := make([]string, len(found))
	for i, g := range found {
		candidates[i] = fmt.Sprintf("%d (%s, %s)", g.ID, b.WindowLabel(g.WindowID), Count(len(b.Members(g)), "tab"))
	}
	return nil, Errorf(Usage, "%d groups are titled %q; give one's id: %s", len(found), ref, strings.Join(candidates, ", "))
}

// FindWindow returns the one window with this id, name or number.
func (b *Browser) FindWindow(ref string) (*Window, error) {
	// A window without tabs is closing.
	found := slices.DeleteFunc(b.WindowsCalled(ref), func(w *Window) bool { return len(w.Tabs) == 0 })
	switch len(found) {
	case 0:
		return nil, Errorf(WindowNotFound, "there is no window %q: `tabtiller windows` lists them", ref)
	case 1:
		return found[0], nil
	}
	candidates := make([]string, len(found))
	for i, w := range found {
		candidates[i] = fmt.Sprintf("%d (%s)", w.ID, Count(len(w.Tabs), "tab"))
	}
	return nil, Errorf(Usage, "%d windows are named %q; give one's id: %s", len(found), ref, strings.Join(candidates, ", "))
}

// lowestRealID separates window numbers from ids, so that the id of a closed
// window is never taken for the number of another.
const lowestRealID = 1000

// WindowsCalled returns the windows with this id, name or number, or the "focused" one.
func (b *Browser) WindowsCalled(ref string) []*Window {
	n, err := strconv.Atoi(ref)
	if w := b.Window(WindowID(n)); err == nil && w != nil {
		return []*Window{w}
	}
	found := named(b.Windows, ref, func(w *Window) string { return b.WindowLabel(w.ID) })
	if w := b.Window(b.LastFocused); found == nil && w != nil && strings.EqualFold(ref, "focused") {
		return []*Window{w}
	}
	if found == nil && n >= 1 && n <= len(b.Windows) && b.Windows[0].ID > lowestRealID {
		return []*Window{b.Windows[n-1]}
	}
	return found
}

func named[T any](all []T, ref string, name func(T) string) (found []T) {
	folded := Fold(ref)
	for _, item := range all {
		if ref != "" && Fold(name(item)) == folded {
			found = append(found, item)
		}
	}
	if exact := slices.DeleteFunc(slices.Clone(found), func(item T) bool { return name(item) != ref }); len(exact) > 0 {
		return exact
	}
	return found
}
