package act

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
)

// Capture answers wire.OpCapture.
func (s *Service) Capture(r rpc.Request, req wire.CaptureRequest) (wire.Captured, error) {
	conns, err := s.registry.Find(r, cmp.Or(req.Which.Browser, req.Browser))
	if err != nil {
		return wire.Captured{}, err
	}
	if req.Which.SearchesText() {
		s.texts.RefreshAll(r, conns)
	}
	for _, c := range conns {
		c.Settle(r)
	}
	captured := wire.Captured{Layout: layout.Layout{Version: layout.Version, Saved: time.Now()}}
	err = s.registry.Try(func(tx *browsers.Tx) error {
		which := req.Which
		if len(which.Tabs) == 0 && which.Query+which.Group+which.Window == "" {
			for _, c := range conns {
				capture(&captured, c.Mirror(tx), slices.Collect(c.Mirror(tx).Tabs()), layout.Capture)
			}
			return nil
		}
		// Drafting a close finds the tabs in whichever browsers they are. Only a stash spares any.
		read := layout.CaptureStash
		if which.Kind != intent.Close {
			read = layout.Capture
			which.Kind = intent.Close
			which.Force = true
			which.Shown = nil
		}
		parts, err := DraftIntent(tx, conns, which)
		for _, p := range parts {
			m := p.Conn.Mirror(tx)
			capture(&captured, m, m.Lookup(p.Tabs), read)
			captured.Unsearched += p.Unsearched
			if len(p.Spared) > 0 {
				captured.Spared = append(captured.Spared, p.Spared...)
				captured.Notes = append(captured.Notes, intent.DescribeSpared(m, p.Spared))
			}
		}
		return err
	})
	return captured, err
}

// capture adds some of one browser's tabs to what has been captured.
func capture(captured *wire.Captured, m *model.Browser, tabs []*model.Tab, read func(*model.Browser, []*model.Tab) layout.Layout) {
	source := wire.RunTabs{Browser: m.ID, Run: m.Run, Seen: model.SeenNow(tabs)}
	for _, t := range tabs {
		if t.Incognito {
			captured.Incognito++
		} else if layout.Savable(t) {
			source.Tabs = append(source.Tabs, t.ID)
		}
	}
	if source.Tabs != nil {
		captured.Sources = append(captured.Sources, source)
		captured.Layout.Windows = append(captured.Layout.Windows, read(m, tabs).Windows...)
	}
}

// Restore answers wire.OpRestore.
func (s *Service) Restore(r rpc.Request, req wire.RestoreRequest) (intent.Outcome, error) {
	// Asked for twice at once, a layout would be opened twice.
	unlock, err := s.restoring.Lock(r, s.registry, req.Layout.Name)
	if err != nil {
		return intent.Outcome{}, err
	}
	defer unlock()
	c, err := s.registry.FindOne(r, req.Browser)
	if err != nil {
		return intent.Outcome{}, err
	}
	var draft intent.Restoring
	a := &Action{Kind: intent.RestoreLayout, DryRun: req.DryRun}
	a.Draft = func(tx *browsers.Tx, conns []*browsers.Conn) (parts []*Part, err error) {
		p := NewPart(tx, conns[0])
		draft, err = intent.Restore(p.Conn.Mirror(tx), p.Base, req.Layout.Normalized(), req.Enter)
		p.Draft = draft.Draft
		return []*Part{p}, err
	}
	a.relabel = func(tx *browsers.Tx, p *Part) string { return draft.Describe(countOpened(p.Conn.Mirror(tx), p)) }

	recovers := !req.DryRun && s.recoverer.BeginRestore(c, req.Layout.Name)
	outcome, err := s.Perform(r, c.Browser.ID, a)
	inPlace := err == nil || len(a.parts) > 0 && a.parts[0].job != nil && a.parts[0].job.Arranged
	if recovers && inPlace {
		s.recoverer.EndRestore(c)
	}
	if inPlace && !req.DryRun {
		err = errors.Join(err, s.library.MarkOpened(req.Layout))
	}
	return outcome, errors.Join(err, refusedPages(draft.Refused))
}

// countOpened counts the tabs that a part opened and that have stayed, and notes the others.
func countOpened(m *model.Browser, p *Part) int {
	made := slices.Collect(maps.Values(p.job.IDs.Tabs))
	open := len(slices.DeleteFunc(m.Lookup(made), func(t *model.Tab) bool { return t.Address() == "" }))
	if gone := len(made) - open; gone > 0 && p.done {
		p.job.Notes = append(p.job.Notes, model.Count(gone, "tab")+" did not stay open, as happens to a download")
	}
	return open
}

func refusedPages(refused []string) error {
	const shown = 100
	if len(refused) == 0 {
		return nil
	}
	lines := strings.Join(refused[:min(len(refused), shown)], "\n")
	return model.Errorf(model.BrowserError, "%s\n(%s left out; the rest went on)", lines, model.Count(len(refused), "page"))
}
