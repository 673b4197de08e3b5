package hub

import (
	"context"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// pageTime is how long a page has to answer one of the fixed functions.
const pageTime = 3 * time.Second

const noPages = "the extension has no access to pages; run `tabtiller setup --no-pages=false` and reload it"

// drivable says why the debugger cannot be used on a tab, from the mirror alone:
// what is sent to a frozen tab would hang. The caller holds mu.
func (b *browser) drivable(t *model.Tab) error {
	switch {
	case !b.about.Pages:
		return unreadable(t, noPages)
	case t.Asleep():
		return unreadable(t, "it is asleep; show or reload it to wake it")
	case t.Frozen:
		return unreadable(t, "the browser has frozen it; show it, or expand its group, to wake it")
	case t.URL == "":
		return unreadable(t, "its page has not arrived yet")
	case t.URL != "about:blank" && !model.Web(t.URL) && !strings.HasPrefix(t.URL, "file:"):
		scheme, _, _ := strings.Cut(t.Text().URL, ":")
		return unreadable(t, "the browser keeps extensions out of "+scheme+": pages")
	}
	return nil
}

// readable is drivable for the extension's own functions.
func (b *browser) readable(t *model.Tab) error {
	err := b.drivable(t)
	if err == nil && t.URL == "about:blank" {
		return unreadable(t, "it is blank")
	}
	return err
}

func unreadable(t *model.Tab, reason string) error {
	return model.Errorf(model.NotReadable, "%s cannot be read: %s", intent.Name([]*model.Tab{t}), reason)
}

// inPage runs one of the extension's read-only functions in a tab.
func (b *browser) inPage(ctx context.Context, id model.TabID, function string) (result json.RawMessage, err error) {
	b.View(func(m *model.Browser) {
		if t := m.Tab(id); t == nil {
			err = model.NoTab(id)
		} else {
			id, err = t.ID, b.readable(t)
		}
	})
	if err != nil {
		return nil, err
	}
	reply, err := runner.Wait(ctx, b.peer.Ask(wire.ExtPage, wire.PageCall{Function: function, Tab: id}, nil), pageTime)
	return reply.Body, b.pageFailure(ctx, id, err)
}

// pageFailure says why a page gave no answer to something that only reads.
func (b *browser) pageFailure(ctx context.Context, id model.TabID, err error) error {
	code := model.CodeOf(err)
	if code != model.BrowserError && code != model.OutcomeUnknown {
		return err
	}
	if !b.holds() {
		return runner.ErrGone
	}
	if closed := b.closedMidway(ctx, id, err); closed != nil {
		return closed
	}
	b.View(func(m *model.Browser) {
		t := m.Tab(id)
		if t == nil {
			err = tabClosed(id)
			return
		}
		switch known := b.drivable(t); {
		case known != nil:
			err = known
		case code == model.OutcomeUnknown:
			err = unreadable(t, "it does not answer; it may be hung or showing a dialog")
		case strings.Contains(err.Error(), "showing error page"):
			err = unreadable(t, "it shows an error page")
		default:
			err = unreadable(t, model.Clean(model.Redact(err.Error())))
		}
	})
	return err
}

// closingTime is how far the news of a tab's closing may trail its page's end.
const closingTime = 500 * time.Millisecond

// closedMidway returns TAB_CLOSED if that is what a call failed of.
func (b *browser) closedMidway(ctx context.Context, id model.TabID, failure error) error {
	var wait time.Duration
	for _, sign := range []string{"closed", "removed", "etached", "not attached", "No tab", "destroyed", "no answer"} {
		if strings.Contains(failure.Error(), sign) {
			wait = closingTime
		}
	}
	ctx, stop := context.WithTimeout(ctx, wait)
	defer stop()
	if b.Await(ctx, func(m *model.Browser) bool { return m.Tab(id) == nil }) == nil {
		return tabClosed(id)
	}
	return nil
}

func tabClosed(id model.TabID) error {
	return model.Errorf(model.TabClosed, "tab %d closed before it answered", id)
}
