package hub

import (
	"cmp"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

func (h *Hub) actionFor(in intent.Intent) *action {
	a := &action{kind: in.Kind, dryRun: in.DryRun, unrecorded: in.Kind == intent.Focus || in.Kind == intent.Reload}
	named := len(in.Tabs) == 1 && in.Query == ""
	if named && (in.Kind == intent.Move || in.Kind == intent.Nudge || in.Kind == intent.Group && in.Into != "") {
		a.lends = in.Tabs[0]
	}
	a.draft = func(browsers []*browser) ([]*part, error) {
		if in.Kind == intent.Undo || in.Kind == intent.Redo {
			return h.draftReversal(a, browsers, in)
		}
		return draftIntent(browsers, in)
	}
	return a
}

// carryOut performs the action of a request, and waits for pages if it asks to.
func (h *Hub) carryOut(r request, req wire.DoRequest, a *action) (intent.Outcome, error) {
	in := req.Intent
	in.Browser = cmp.Or(in.Browser, req.Browser)
	if in.Kind == intent.Undo || in.Kind == intent.Redo {
		if outcome, handled, err := h.reverseDeletion(r, in); handled {
			return outcome, err
		}
	}
	a.oneBrowser = in.Browser != ""
	outcome, err := h.perform(r, in.Browser, a)
	if err == nil {
		err = a.awaitLoad(r, req.Intent.WaitLoad)
	}
	return outcome, err
}

func (a *action) awaitLoad(r request, patience time.Duration) error {
	if patience <= 0 || a.dryRun || len(a.parts) != 1 {
		return nil
	}
	return a.parts[0].browser.awaitLoad(r, a.outcome.Tabs, patience)
}

// draftIntent works an intent out in each browser that it is meant for.
func draftIntent(browsers []*browser, in intent.Intent) (parts []*part, err error) {
	if in.Run != "" && browsers[0].mirror.Run != in.Run {
		return nil, model.Errorf(model.TabNotFound, "the browser has restarted since, so those tabs are gone")
	}
	tabs, err := deal(browsers, in.Tabs)
	if err != nil {
		return nil, err
	}
	var missing error
	for _, b := range browsers {
		if tabs != nil {
			if in.Tabs = tabs[b]; in.Tabs == nil {
				continue
			}
		}
		p := newPart(b)
		p.Draft, err = intent.Resolve(b.mirror, p.base, in, time.Now())
		// What one browser lacks, another may have.
		if code := model.CodeOf(err); tabs == nil && (code == model.GroupNotFound || code == model.WindowNotFound || code == model.SessionNotFound) {
			missing = err
		} else if err != nil {
			return nil, err
		} else {
			parts = append(parts, p)
		}
	}
	if len(parts) == 0 {
		return nil, missing
	}
	if tabs == nil && !in.Sweeps() {
		if found := slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return len(p.Tabs) == 0 }); len(found) > 0 {
			parts = found
		}
		if len(parts) > 1 {
			return nil, ambiguous("this", browsersOf(parts))
		}
	}
	return parts, nil
}

// deal sorts tab ids by browser. It returns nil where there is nothing to sort.
func deal(browsers []*browser, ids []model.TabID) (map[*browser][]model.TabID, error) {
	if len(browsers) == 1 || len(ids) == 0 {
		return nil, nil
	}
	tabs := map[*browser][]model.TabID{}
	for _, id := range ids {
		b, err := holder(browsers, id)
		if err != nil {
			return nil, err
		}
		tabs[b] = append(tabs[b], id)
	}
	return tabs, nil
}

func browsersOf(parts []*part) (browsers []*browser) {
	for _, p := range parts {
		browsers = append(browsers, p.browser)
	}
	return browsers
}
