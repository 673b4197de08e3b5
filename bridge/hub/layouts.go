package hub

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
)

func (h *Hub) installLayouts() {
	restorer := &restorer{hub: h, busy: map[string]bool{}}
	handle(h, wire.OpCapture, h.capture)
	handle(h, wire.OpRestore, restorer.restore)
	handle(h, wire.OpSend, h.send)
	handle(h, wire.OpDelete, h.deleteLayout)
}

// choose drafts the closing of the tabs that an intent selects, which finds them in
// whichever browsers they are. Only for a stash or a send does it spare any. The
// caller holds mu.
func choose(browsers []*browser, which intent.Intent) (parts []*part, tabs [][]*model.Tab, err error) {
	if which.Kind != intent.Close && which.Kind != intent.Send {
		which.Kind, which.Force, which.Shown = intent.Close, true, nil
	}
	if parts, err = draftIntent(browsers, which); err != nil {
		return nil, nil, err
	}
	for _, p := range parts {
		tabs = append(tabs, tabsOf(p.browser.mirror, p.Tabs))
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
		for _, p := range parts {
			if len(p.Spared) > 0 {
				captured.Spared = append(captured.Spared, p.Spared...)
				captured.Notes = append(captured.Notes, intent.DescribeSpared(p.browser.mirror, p.Spared))
			}
		}
	}
	captured.Layout = layout.Layout{Version: layout.Version, Saved: time.Now()}
	for i, b := range browsers {
		source := wire.RunTabs{Browser: b.mirror.ID, Run: b.mirror.Run, Seen: model.SeenNow(chosen[i])}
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

// restorer restores layouts.
type restorer struct {
	hub *Hub
	// busy holds the names that are being restored. It is guarded by the hub's mu.
	busy map[string]bool
}

func (s *restorer) restore(r request, req wire.RestoreRequest) (intent.Outcome, error) {
	h, name := s.hub, req.Layout.Name
	// Asked for twice at once, a layout would be opened twice.
	if err := h.await(r, func() bool {
		free := !s.busy[name]
		s.busy[name] = true
		return free
	}); err != nil {
		return intent.Outcome{}, err
	}
	defer h.locked(func() {
		delete(s.busy, name)
		h.signal()
	})
	b, err := h.one(r, req.Browser)
	if err != nil {
		return intent.Outcome{}, err
	}
	var restoring intent.Restoring
	a := &action{kind: intent.RestoreLayout, dryRun: req.DryRun}
	a.draft = func(browsers []*browser) (parts []*part, err error) {
		p := newPart(browsers[0])
		restoring, err = intent.Restore(p.browser.mirror, p.base, req.Layout.Normalized())
		p.Draft = restoring.Draft
		return []*part{p}, err
	}
	a.relabel = func(p *part) string {
		made := slices.Collect(maps.Values(p.job.IDs.Tabs))
		open := len(slices.DeleteFunc(tabsOf(p.browser.mirror, made), func(t *model.Tab) bool { return t.Address() == "" }))
		if gone := len(made) - open; gone > 0 && p.failure == nil {
			p.job.Notes = append(p.job.Notes, model.Count(gone, "tab")+" did not stay open, as happens to a download")
		}
		return restoring.Describe(open)
	}
	recovers := name == library.MissingName(b.about.Run) && !req.DryRun
	if recovers {
		h.backups.beginRestore(b)
	}
	outcome, err := h.perform(r, b.id(), a)
	if recovers && (len(a.parts) == 0 && err == nil || len(a.parts) > 0 && a.parts[0].job != nil && a.parts[0].job.Arranged) {
		h.backups.endRestore(b)
	}
	if refused := restoring.Refused; len(refused) > 0 {
		err = errors.Join(err, model.Errorf(model.BrowserError, "%s\n(%s left out; the rest went on)", strings.Join(refused[:min(len(refused), 100)], "\n"), model.Count(len(refused), "page")))
	}
	return outcome, err
}

// unsentCopies returns the tabs that interrupted sends have left in a browser. The
// caller holds mu.
func (h *Hub) unsentCopies(b *browser) (copies []*model.Tab) {
	for _, step := range h.history.Steps() {
		if !step.Unsent || step.Undone || h.running[step.ID] != nil || len(step.Parts) == 0 || step.Parts[0].Browser != b.mirror.ID {
			continue
		}
		opened := h.today(step, step.Parts[0]).Opened
		for _, t := range tabsOf(b.mirror, slices.Sorted(maps.Keys(opened))) {
			if !slices.Contains(copies, t) {
				copies = append(copies, t)
			}
		}
	}
	return copies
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
		req.Which.Kind = intent.Send
		closing, chosen, err := choose(browsers, req.Which)
		if err != nil {
			return nil, err
		}
		var l layout.Layout
		for i, p := range closing {
			if slices.ContainsFunc(chosen[i], func(t *model.Tab) bool { return !layout.Savable(t) }) {
				return nil, model.Errorf(model.BrowserError, "nothing was sent: incognito tabs, and tabs with no page yet, stay where they are")
			}
			// An original that goes to another page meanwhile has no copy.
			p.Seen = model.SeenNow(chosen[i])
			l.Windows, p.Tabs = append(l.Windows, layout.Capture(p.browser.mirror, chosen[i]).Windows...), nil
		}
		opening := newPart(target)
		receiving, err := intent.Receive(target.mirror, opening.base, l, h.unsentCopies(target))
		if err == nil && len(receiving.Refused) > 0 {
			err = model.Errorf(model.BrowserError, "nothing was sent: %s", receiving.Refused[0])
		}
		opening.Draft = receiving.Draft
		a.label = "Sent " + intent.Name(slices.Concat(chosen...)) + " to " + target.mirror.Name
		return append([]*part{opening}, closing...), err
	}
	return h.perform(r, cmp.Or(req.Which.Browser, req.Browser), a)
}
