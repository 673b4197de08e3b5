package agent

import (
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/query"
	"github.com/tabtiller/tabtiller/model/suggest"
)

// arranging lists the intents that open, close and load nothing.
var arranging = []intent.Kind{
	intent.Group, intent.MakeGroups, intent.Ungroup, intent.Set, intent.Move, intent.Merge, intent.Pin, intent.Unpin,
	intent.Mute, intent.Unmute, intent.Sort, intent.GroupBySite, intent.Undo,
}

var errNoOrganizing = model.Errorf(model.NotOwned, "this agent has not been allowed to organize tabs")

// suggest proposes groups for the loose ones of some tabs. It goes only by the text of pages
// that the agent may read, since a group's title can come from there.
func (a *Agent) suggest(r rpc.Request, b *browsers.Browser, which intent.Intent) ([]intent.GroupPlan, error) {
	if a.Level == wire.OwnTabs {
		return nil, errNoOrganizing
	}
	q, err := query.Parse(which.Query)
	if err != nil {
		return nil, err
	}
	c, err := a.connFor(r, b, q)
	if err != nil {
		return nil, err
	}
	which.Kind = intent.Tidy
	var work func() ([]suggest.Group, []suggest.Tab, error)
	err = a.service.registry.Try(func(tx *browsers.Tx) error {
		m := a.listedWindows(tx, c)
		chosen, _, err := which.Select(m, time.Now())
		lead := func(t *model.Tab) string { return a.doc(tx, c, t).Lead() }
		work = suggest.Of(m, suggest.Loose(m, chosen), lead).For(m, "", 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	groups, _, err := work()
	return append([]intent.GroupPlan{}, suggest.Plans(groups)...), err
}

// organize arranges any tabs that the agent may list, or undoes its own latest arranging.
func (a *Agent) organize(r rpc.Request, b *browsers.Browser, in intent.Intent) (*intent.Outcome, error) {
	s := a.service
	if a.Level == wire.OwnTabs {
		return nil, errNoOrganizing
	}
	if !slices.Contains(arranging, in.Kind) {
		return nil, model.Errorf(model.Usage, "%.40q is not a way of arranging tabs: they are %v", in.Kind, arranging)
	}
	done, err := s.sessions.Organizing()
	if err != nil {
		return nil, err
	}
	defer done()

	in.Browser = b.ID
	action := s.actions.ActionFor(in)
	draft := action.Draft
	if in.Kind != intent.Undo {
		draft = func(tx *browsers.Tx, conns []*browsers.Conn) ([]*act.Part, error) {
			return a.draftListed(tx, conns[0], in)
		}
	}
	action.Draft = func(tx *browsers.Tx, conns []*browsers.Conn) ([]*act.Part, error) {
		trial := &act.Action{Kind: in.Kind, Draft: draft}
		if err := trial.Plan(tx, conns); err != nil {
			return nil, err
		}
		if action.Reverses != nil && !a.state.In(tx).steps[action.Reverses.ID] {
			return nil, model.Errorf(model.NotOwned,
				"the latest change was not this agent's organizing, so only the person can undo it")
		}
		if shared := trial.Outcome.EndsShared; len(shared) > 0 {
			return nil, model.Errorf(model.NotOwned,
				"that would end a group that is shared with others (%s), which cannot be undone, so only the person can do it",
				strings.Join(shared, ", "))
		}
		return draft(tx, conns)
	}
	outcome, err := s.actions.Perform(r, b.ID, action)
	s.registry.Do(func(tx *browsers.Tx) { a.state.In(tx).steps[action.StepID()] = outcome.Undoable })
	return &outcome, err
}

// listedWindows returns the browser as if it had only the windows that the agent may list.
func (a *Agent) listedWindows(tx *browsers.Tx, c *browsers.Conn) *model.Browser {
	m := c.Mirror(tx)
	unlisted := func(w *model.Window) bool { return a.access(tx, m, subject{incognito: w.Incognito}) < listed }
	visible := *m
	visible.SetWindows(slices.DeleteFunc(slices.Clone(m.Windows), unlisted))
	visible.SearchText = a.searchText(tx, c)
	visible.Groups = map[model.GroupID]*model.Group{}
	for _, g := range m.Groups {
		if visible.Window(g.WindowID) != nil {
			visible.SetGroup(g)
		}
	}
	return &visible
}

// draftListed works an intent out in listedWindows, so that neither its result nor its
// errors say anything of the others.
func (a *Agent) draftListed(tx *browsers.Tx, c *browsers.Conn, in intent.Intent) ([]*act.Part, error) {
	visible := a.listedWindows(tx, c)
	p := act.NewPart(tx, c)
	var err error
	p.Draft, err = intent.Resolve(visible, plan.Of(visible), in, time.Now())
	if err != nil {
		return nil, err
	}
	for _, strip := range p.Base.Clone().Strips {
		if visible.Window(strip.Window) == nil {
			p.Strips = append(p.Strips, strip)
		}
	}
	for id, look := range p.Base.Looks {
		if visible.Groups[id] == nil {
			p.Looks[id] = look
		}
	}
	return []*act.Part{p}, nil
}
