package act

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Send answers wire.OpSend. It is one step whose first part opens the copies, and
// whose other parts close the originals.
func (s *Service) Send(r rpc.Request, req wire.SendRequest) (intent.Outcome, error) {
	target, err := s.registry.FindOne(r, req.To)
	if err != nil {
		return intent.Outcome{}, err
	}
	which := req.Which
	which.Kind = intent.Send
	a := &Action{Kind: intent.Send, DryRun: which.DryRun, SearchesText: which.SearchesText()}
	a.Draft = func(tx *browsers.Tx, conns []*browsers.Conn) ([]*Part, error) {
		to := target.Mirror(tx)
		conns = slices.DeleteFunc(conns, func(c *browsers.Conn) bool { return c.Browser == target.Browser })
		if len(conns) == 0 {
			return nil, model.Errorf(model.Usage, "the tabs are in %q already: name another browser", to.Name)
		}
		closing, err := DraftIntent(tx, conns, which)
		if err != nil {
			return nil, err
		}
		var l layout.Layout
		var originals []*model.Tab
		for _, p := range closing {
			from := p.Conn.Mirror(tx)
			tabs := from.Lookup(p.Tabs)
			if slices.ContainsFunc(tabs, func(t *model.Tab) bool { return !layout.Savable(t) }) {
				return nil, model.Errorf(model.BrowserError,
					"nothing was sent: incognito tabs, and tabs with no page yet, stay where they are")
			}
			l.Windows = append(l.Windows, layout.Capture(from, tabs).Windows...)
			originals = append(originals, tabs...)
			// An original that goes to another page meanwhile has no copy.
			p.Seen = model.SeenNow(tabs)
			p.Tabs = nil
		}
		opening := NewPart(tx, target)
		copies, err := intent.Receive(to, opening.Base, l, s.leftoverCopies(tx, to))
		if err == nil && len(copies.Refused) > 0 {
			err = model.Errorf(model.BrowserError, "nothing was sent: %s", copies.Refused[0])
		}
		opening.Draft = copies.Draft
		a.Label = "Sent " + intent.Name(originals) + " to " + to.Name
		return append([]*Part{opening}, closing...), err
	}
	return s.Perform(r, cmp.Or(which.Browser, req.Browser), a)
}

// leftoverCopies returns the tabs that interrupted sends have left in a browser.
func (s *Service) leftoverCopies(tx *browsers.Tx, m *model.Browser) []*model.Tab {
	copies := map[model.TabID]plan.Page{}
	for _, step := range s.history.Steps() {
		interrupted := step.Unsent && !step.Undone && s.state.In(tx).running[step.ID] == nil
		if interrupted && len(step.Parts) > 0 && step.Parts[0].Browser == m.ID {
			maps.Copy(copies, s.currentChange(tx, step, step.Parts[0]).Opened)
		}
	}
	return m.Lookup(slices.Sorted(maps.Keys(copies)))
}
