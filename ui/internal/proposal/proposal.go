// Package proposal is the screen of groups that are proposed by topic: their list, and beside
// it the tabs of one, each with why it is there. Nothing changes until the person accepts.
package proposal

import (
	"context"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/suggest"
	"github.com/tabtiller/tabtiller/model/topics"
	"github.com/tabtiller/tabtiller/ui/internal/dialog"
	"github.com/tabtiller/tabtiller/ui/internal/state"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// Make carries out an intent, and calls done when that has ended.
type Make func(in intent.Intent, done func(error))

type screen struct {
	suggest.Proposal
	app        *state.App
	makeGroups Make
	// which is the tabs to place, and found the hub's latest answer for them.
	which intent.Intent
	found wire.Suggestion
	grain int

	// The list of groups ends with the strays. InTabs says that the other list has the keys.
	groups, tabs list
	inTabs       bool
	listWidth    int
}

// list is a cursor in rows that scroll.
type list struct{ cursor, top, height int }

func (l *list) step(lines, rows int) { l.cursor = max(0, min(l.cursor+lines, rows-1)) }

// Open proposes groups for the loose ones of some tabs.
func Open(app *state.App, tabs tree.BrowserTabs, makeGroups Make) {
	s := &screen{app: app, makeGroups: makeGroups, which: tabs.Intent(intent.Intent{})}
	s.propose(0, func() {
		if len(s.Groups)+len(s.Strays) == 0 {
			app.ShowJobError("There is no loose tab to group")
		} else {
			app.Push(s)
		}
	})
}

func (s *screen) propose(grain int, then func()) {
	if b := s.app.Mirror.State.Browser(s.which.Browser); b != nil {
		s.which.Tabs = model.IDs(b.Lookup(s.which.Tabs))
	}
	request := wire.Suggest{Which: s.which, Grain: grain}
	s.app.StartJob(func(ctx context.Context, _ func(intent.Progress)) state.Callback {
		found, err := s.app.Client.Suggest(ctx, request)
		return func() {
			if err != nil {
				s.app.ShowJobError(err.Error())
				return
			}
			s.found, s.grain = found[0], grain
			s.Take(s.found.Groups, s.found.Strays)
			s.settle()
			then()
		}
	})
}

// current returns the group under the cursor, or nil for the strays.
func (s *screen) current() *suggest.Draft {
	if s.groups.cursor < len(s.Groups) {
		return s.Groups[s.groups.cursor]
	}
	return nil
}

func (s *screen) currentTabs() []suggest.Tab {
	if d := s.current(); d != nil {
		return d.Tabs
	}
	return s.Strays
}

// settle keeps both cursors on rows that exist.
func (s *screen) settle() {
	s.groups.step(0, len(s.Groups)+1)
	s.tabs.step(0, len(s.currentTabs()))
	s.inTabs = s.inTabs && len(s.currentTabs()) > 0
}

func (s *screen) Keys() keymap.Mode { return keymap.Proposal }

func (s *screen) Do(action keymap.Action) {
	defer s.settle()
	switch action {
	case "back":
		if !s.inTabs {
			s.leave()
		}
		s.inTabs = false
	case "accept":
		s.accept(s.Accepted(), func() { s.app.Close(s) })
	case "fold", "unfold", "next_pane":
		s.inTabs = action == "unfold" || action == "next_pane" && !s.inTabs
	case "coarser":
		s.regrain(-1)
	case "finer":
		s.regrain(1)
	case "skip", "move_proposed", "accept_group", "rename_proposed", "color_proposed":
		s.edit(action)
	default:
		s.Scroll(action.Scroll(s.groups.height))
	}
}

// leave closes the screen, asking first if that loses work.
func (s *screen) leave() {
	if !s.Touched() {
		s.app.Close(s)
		return
	}
	dialog.Open(s.app, &dialog.Dialog{
		Title: "Leave without making the groups?", Lines: []string{"Your changes to them are dropped."}, Verb: "leave",
		Yes: func() { s.app.Close(s) },
	})
}

// Scroll implements state.Scroller.
func (s *screen) Scroll(lines int) {
	if s.inTabs {
		s.tabs.step(lines, len(s.currentTabs()))
	} else if lines != 0 {
		s.groups.step(lines, len(s.Groups)+1)
		s.tabs = list{height: s.tabs.height}
	}
}

// Click implements state.Clicker.
func (s *screen) Click(x, y int) {
	const firstRow = 2
	s.inTabs = x >= s.listWidth
	l := s.groups
	if s.inTabs {
		l = s.tabs
	}
	s.Scroll(l.top + y - firstRow - l.cursor)
	s.settle()
}

// accept makes groups. The screen stays until that has worked, so that a failure loses no edit.
func (s *screen) accept(groups []suggest.Group, then func()) {
	if len(groups) == 0 {
		s.app.ShowError("No group is left to make")
		return
	}
	s.makeGroups(s.found.Intent(groups), func(err error) {
		if err == nil {
			then()
			s.settle()
		}
	})
}

// regrain goes to the next grain that gives other groups.
func (s *screen) regrain(direction int) {
	grain, before := s.grain+direction, len(s.found.Groups)
	if grain < topics.Coarsest || grain > topics.Finest {
		s.app.ShowInfo(map[int]string{-1: "These are the coarsest groups", 1: "These are the finest groups"}[direction])
		return
	}
	s.propose(grain, func() {
		if len(s.found.Groups) == before {
			s.regrain(direction)
		}
	})
}
