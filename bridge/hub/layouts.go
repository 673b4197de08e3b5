package hub

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
)

func (h *Hub) installLayouts() {
	restorer := &restorer{hub: h, landed: map[string]string{}}
	handle(h, wire.OpCapture, h.capture)
	handle(h, wire.OpRestore, restorer.restore)
	handle(h, wire.OpSend, h.send)
}

// choose drafts the closing of the tabs that an intent selects, which finds
// them in whichever browsers they are. The caller holds mu.
func choose(browsers []*browser, which intent.Intent) (parts []*part, tabs [][]*model.Tab, err error) {
	which.Kind = intent.Close
	if parts, err = draftIntent(browsers, which); err != nil {
		return nil, nil, err
	}
	for _, p := range parts {
		chosen := make([]*model.Tab, len(p.Tabs))
		for i, id := range p.Tabs {
			chosen[i] = p.browser.mirror.Tab(id)
		}
		tabs = append(tabs, chosen)
	}
	return parts, tabs, nil
}

func (h *Hub) capture(r request, req wire.CaptureRequest) (captured wire.Captured, err error) {
	browsers, err := h.ready(r, cmp.Or(req.Which.Browser, req.Browser))
	if err != nil {
		return captured, err
	}
	for _, b := range browsers {
		b.settle(r)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	var chosen [][]*model.Tab
	if w := req.Which; len(w.Tabs) == 0 && w.Query+w.Group+w.Window == "" {
		for _, b := range browsers {
			chosen = append(chosen, slices.Collect(b.mirror.Tabs()))
		}
	} else {
		var parts []*part
		if parts, chosen, err = choose(browsers, w); err != nil {
			return captured, err
		}
		browsers = browsersOf(parts)
	}
	captured.Layout = layout.Layout{Version: layout.Version, Saved: time.Now()}
	for i, b := range browsers {
		source := wire.RunTabs{Browser: b.mirror.ID, Run: b.mirror.Run}
		for _, t := range chosen[i] {
			if t.Incognito {
				captured.Incognito++
			} else if layout.Savable(t) {
				source.Tabs = append(source.Tabs, t.ID)
			}
		}
		if source.Tabs != nil {
			captured.Sources = append(captured.Sources, source)
			captured.Layout.Windows = append(captured.Layout.Windows, layout.Capture(b.mirror, chosen[i]).Windows...)
		}
	}
	return captured, nil
}

// restorer restores layouts. It remembers where their pages redirected to, so
// that restoring again knows them. It is guarded by the hub's mu.
type restorer struct {
	hub    *Hub
	landed map[string]string
}

func (s *restorer) restore(r request, req wire.RestoreRequest) (intent.Outcome, error) {
	var restoring intent.Restoring
	a := &action{kind: intent.RestoreLayout, dryRun: req.DryRun}
	a.draft = func(browsers []*browser) (parts []*part, err error) {
		if len(browsers) > 1 {
			return nil, ambiguous("this", browsers)
		}
		p := newPart(browsers[0])
		restoring, err = intent.Restore(p.browser.mirror, p.base, req.Layout.Normalized(), s.landed)
		p.Draft = restoring.Draft
		return []*part{p}, err
	}
	outcome, err := s.hub.perform(r, req.Browser, a)
	s.hub.locked(func() { s.remember(a.parts) })
	if refused := restoring.Refused; len(refused) > 0 {
		err = errors.Join(err, model.Errorf(model.BrowserError, "%s\n(%s left out; the rest went on)", strings.Join(refused[:min(len(refused), 100)], "\n"), model.Count(len(refused), "page")))
	}
	return outcome, err
}

func (s *restorer) remember(parts []*part) {
	if len(s.landed) > intent.MaxOpen {
		clear(s.landed)
	}
	for _, p := range parts {
		if p.job == nil {
			continue
		}
		for id, page := range p.Open {
			if t := p.browser.mirror.Tab(p.job.IDs.Tabs[id]); t != nil && t.Address() != page.URL {
				s.landed[page.URL] = t.Address()
			}
		}
	}
}

// send is one step with two kinds of part: the opening, and then the closing.
func (h *Hub) send(r request, req wire.SendRequest) (intent.Outcome, error) {
	target, err := h.one(r, req.To)
	if err != nil {
		return intent.Outcome{}, err
	}
	a := &action{kind: intent.Send, dryRun: req.Which.DryRun}
	a.draft = func(browsers []*browser) ([]*part, error) {
		if browsers = slices.DeleteFunc(browsers, func(b *browser) bool { return b == target }); len(browsers) == 0 {
			return nil, model.Errorf(model.Usage, "the tabs are in %q already: name another browser", target.mirror.Name)
		}
		closing, chosen, err := choose(browsers, req.Which)
		if err != nil {
			return nil, err
		}
		var l layout.Layout
		for i, p := range closing {
			if slices.ContainsFunc(chosen[i], func(t *model.Tab) bool { return !layout.Savable(t) }) {
				return nil, model.Errorf(model.BrowserError, "nothing was sent: incognito tabs, and tabs with no page yet, stay where they are")
			}
			l.Windows, p.Tabs = append(l.Windows, layout.Capture(p.browser.mirror, chosen[i]).Windows...), nil
		}
		opening := newPart(target)
		receiving, err := intent.Receive(target.mirror, opening.base, l)
		if err == nil && len(receiving.Refused) > 0 {
			err = model.Errorf(model.BrowserError, "nothing was sent: %s", receiving.Refused[0])
		}
		opening.Draft = receiving.Draft
		a.label = "Sent " + intent.Name(slices.Concat(chosen...)) + " to " + target.mirror.Name
		return append([]*part{opening}, closing...), err
	}
	return h.perform(r, cmp.Or(req.Which.Browser, req.Browser), a)
}
