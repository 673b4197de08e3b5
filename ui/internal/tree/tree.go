// Package tree is the pane of browsers, windows, groups and tabs: its rows, the
// cursor, folds, marks and filter. All of them follow ids, never positions.
package tree

import (
	"hash/crc32"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/query"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// Kind is what a row stands for. Each lies inside the one before.
type Kind uint8

// The kinds of row.
const (
	BrowserRow Kind = iota
	WindowRow
	GroupRow
	TabRow
	// StashRow lies in nothing, and stands for no open tab.
	StashRow
)

// Key identifies a row. Ids mean something only within one browser.
type Key struct {
	Browser string
	Kind    Kind
	ID      int
}

// Row is one line of the tree, with everything that it lies in.
type Row struct {
	Browser *model.Browser
	Window  *model.Window
	Group   *model.Group
	Tab     *model.Tab
	Stash   *model.Stash
	Kind    Kind
	Folded  bool
	// from and to are the tabs that it stands for, as a range of Tree.shown.
	from, to int32
}

// Key returns the row's identity.
func (r *Row) Key() Key {
	k := Key{Browser: r.Browser.ID, Kind: r.Kind}
	switch r.Kind {
	case WindowRow:
		k.ID = int(r.Window.ID)
	case GroupRow:
		k.ID = int(r.Group.ID)
	case TabRow:
		k.ID = int(r.Tab.ID)
	case StashRow:
		k.ID = int(crc32.ChecksumIEEE([]byte(r.Stash.Name)))
	}
	return k
}

// Label names the row in clean words.
func (r *Row) Label() string {
	switch r.Kind {
	case WindowRow:
		return r.Browser.WindowLabel(r.Window.ID)
	case GroupRow:
		return r.Group.Label()
	case TabRow:
		return r.Tab.Text().Title
	case StashRow:
		return model.Clean(r.Stash.Name)
	}
	return model.Clean(r.Browser.Name)
}

// Tree is the pane's state.
type Tree struct {
	// Version changes whenever the rows are rebuilt.
	Version int
	// DropLine is set in move mode.
	DropLine *DropLine
	// Name is the pane's title. Focused highlights its border, where it shares the screen with
	// a list.
	Name    string
	Focused bool
	// Status, if set, returns a word to show in place of a tab's age.
	Status func(*paint.Theme, *model.Tab) (lipgloss.Style, string)

	// SearchText, if set, is asked to have SetHits called for a filter. Again says that it was
	// asked a key ago.
	SearchText func(q query.Query, again bool)

	state *model.State
	rows  []Row
	// shown is every tab that passes the filter, folded away or not.
	shown []*model.Tab
	// headings is every heading, folded away or not, with its tabs in shown.
	headings []Row
	runs     map[string]string

	// stashes are those that the rows were made with.
	stashes []model.Stash

	cursor, top, height int
	// moves counts the times that the person has moved the cursor.
	moves int
	// cursorRow identifies the cursor's row. It is kept while a filter matches nothing.
	cursorRow rowInfo
	lost      *LostTarget
	marks     Marks
	// hidden counts the marks that the filter hides.
	hidden int
	// Folds made under a filter last only as long as it does.
	folds, filterFolds map[Key]fold
	tints              map[Key]time.Time

	filter     query.Query
	filterText string
	// hits answer the filter's text: terms. Unsearched counts the tabs that they cannot, and
	// asleep those of them that are.
	hits               query.Hits
	unsearched, asleep int
}

// New returns the tree of a state. Call Refresh when that changes shape.
func New(state *model.State) *Tree {
	return &Tree{
		Name: "Tabs", state: state, runs: map[string]string{}, marks: Marks{},
		folds: map[Key]fold{}, filterFolds: map[Key]fold{}, tints: map[Key]time.Time{},
	}
}

// Row returns the cursor's row, or nil if there are no rows.
func (t *Tree) Row() *Row {
	if len(t.rows) == 0 {
		return nil
	}
	return &t.rows[t.cursor]
}

// ShownCount is how many tabs pass the filter.
func (t *Tree) ShownCount() int { return len(t.shown) }

// Tint highlights a row until a time.
func (t *Tree) Tint(k Key, until time.Time) { t.tints[k] = until }

// ExpireTints removes the tints whose time is up, and reports whether any are left.
func (t *Tree) ExpireTints(now time.Time) bool {
	for k, until := range t.tints {
		if !until.After(now) {
			delete(t.tints, k)
		}
	}
	return len(t.tints) > 0
}
