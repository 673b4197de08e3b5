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

// readable says why a tab's page cannot be read, from the mirror alone: a
// script sent to a frozen tab would hang. The caller holds mu.
func (b *browser) readable(t *model.Tab) error {
	switch {
	case !b.about.Pages:
		return unreadable(t, "the extension has no access to pages; run `tabtiller setup --no-pages=false` and reload it")
	case t.Asleep():
		return unreadable(t, "it is asleep; show or reload it to wake it")
	case t.Frozen:
		return unreadable(t, "the browser has frozen it; show it, or expand its group, to wake it")
	case t.URL == "":
		return unreadable(t, "its page has not arrived yet")
	case t.URL == "about:blank":
		return unreadable(t, "it is blank")
	case !model.Web(t.URL) && !strings.HasPrefix(t.URL, "file:"):
		scheme, _, _ := strings.Cut(t.Text().URL, ":")
		return unreadable(t, "the browser keeps extensions out of "+scheme+": pages")
	}
	return nil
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
	if code := model.CodeOf(err); code != model.BrowserError && code != model.OutcomeUnknown {
		return reply.Body, err
	}
	b.View(func(m *model.Browser) {
		switch t := m.Tab(id); {
		case t == nil:
			err = model.Errorf(model.TabClosed, "tab %d closed before it answered", id)
		case reply.Error == nil:
			err = unreadable(t, "it does not answer; it may be hung or showing a dialog")
		case strings.Contains(err.Error(), "showing error page"):
			err = unreadable(t, "it shows an error page")
		default:
			err = unreadable(t, model.Clean(model.Redact(err.Error())))
		}
	})
	return nil, err
}
