package project

import (
	"cmp"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/suggest"
)

// Suggest answers wire.OpSuggest.
func (s *Service) Suggest(r rpc.Request, req wire.SuggestRequest) (all []wire.Suggestion, err error) {
	conns, err := s.registry.Find(r, cmp.Or(req.Which.Browser, req.Browser))
	if err != nil {
		return nil, err
	}
	if req.Which.SearchesText() {
		s.texts.Refresh(r, conns)
	}
	var missing error
	for _, c := range conns {
		c.Settle(r)
		found := wire.Suggestion{Browser: c.Browser.ID, Run: c.Browser.Run}
		var work func() ([]suggest.Group, []suggest.Tab, error)
		s.registry.Do(func(tx *browsers.Tx) { work, err = s.prepare(tx, c, req.Suggest) })
		if err == nil {
			found.Groups, found.Strays, err = work()
		}
		if err != nil {
			// Another browser may have that window, group or tab.
			missing = err
		} else {
			all = append(all, found)
		}
	}
	if all == nil {
		return nil, missing
	}
	return all, nil
}

// prepare copies what a request needs of a browser, and returns the work to do outside the lock.
func (s *Service) prepare(
	tx *browsers.Tx, c *browsers.Conn, req wire.Suggest,
) (func() ([]suggest.Group, []suggest.Tab, error), error) {
	m, which := c.Mirror(tx), req.Which
	which.Kind = intent.Tidy
	chosen, _, err := which.Select(m, time.Now())
	if err != nil {
		return nil, err
	}
	lead := func(t *model.Tab) string { return s.texts.Doc(tx, c.Browser, t).Lead() }
	if !req.Home {
		return suggest.Of(m, suggest.Loose(m, chosen), lead).For(m, req.Group, req.Grain), nil
	}
	// The other loose tabs show which words are common, and a thousand do that as well as all.
	others := suggest.Loose(m, slices.Collect(m.Tabs()))
	tabs := suggest.Of(m, append(others[:min(len(others), 1000)], chosen...), lead)
	ids := model.IDs(chosen)
	return func() ([]suggest.Group, []suggest.Tab, error) { return []suggest.Group{tabs.Home(ids)}, nil, nil }, nil
}
