package page

import (
	"context"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/chromeerr"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/native"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// checkAwake says from the mirror alone why nothing can be sent to a tab's page. What
// is sent to a frozen one would hang.
func checkAwake(t *model.Tab) error {
	switch {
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

// CheckReadable says from the mirror alone why the fixed functions cannot run in a tab.
func CheckReadable(c *browsers.Conn, t *model.Tab) error {
	if !c.Can.ReadPages {
		return unreadable(t, native.NoPages)
	}
	if err := checkAwake(t); err != nil || t.URL != "about:blank" {
		return err
	}
	return unreadable(t, "it is blank")
}

func checkDebuggable(c *browsers.Conn, t *model.Tab) error {
	if !c.Can.Debug {
		return unreadable(t, native.NoPages)
	}
	return checkAwake(t)
}

func unreadable(t *model.Tab, reason string) error {
	return model.Unreadable(intent.Name([]*model.Tab{t}), reason)
}

// Explain says why a page gave no answer to something that only reads.
func (a *Attachment) Explain(ctx context.Context, err error) error {
	return explainFailure(ctx, a.conn, a.tab, err)
}

// explainFailure says why a page gave no answer to something that only reads.
func explainFailure(ctx context.Context, c *browsers.Conn, id model.TabID, err error) error {
	code := model.CodeOf(err)
	if code != model.BrowserError && code != model.OutcomeUnknown {
		return err
	}
	if c.Closed() {
		return runner.ErrGone
	}
	if closedDuring(ctx, c, id, err) {
		return tabClosed(id)
	}
	c.View(func(m *model.Browser) {
		t := m.Tab(id)
		switch {
		case t == nil:
			err = tabClosed(id)
		case checkAwake(t) != nil:
			err = checkAwake(t)
		case code == model.OutcomeUnknown:
			err = unreadable(t, "it does not answer; it may be hung or showing a dialog")
		case chromeerr.Is(err, chromeerr.ForeignFrame):
			err = unreadable(t, "another extension, such as a password manager, has put a frame into it, so the browser refuses the debugger")
		case chromeerr.Is(err, chromeerr.ErrorPage):
			err = unreadable(t, "it shows an error page")
		default:
			err = unreadable(t, model.Clean(model.Redact(err.Error())))
		}
	})
	return err
}

// closingTime is how far the event of a tab's closing may trail its page's end.
const closingTime = 500 * time.Millisecond

// closedDuring reports whether a call failed because its tab closed.
func closedDuring(ctx context.Context, c *browsers.Conn, id model.TabID, failure error) bool {
	var timeout time.Duration
	if chromeerr.Is(failure, chromeerr.PageGone) {
		timeout = closingTime
	}
	return c.AwaitWithin(ctx, timeout, func(m *model.Browser) bool { return m.Tab(id) == nil }) == nil
}

func tabClosed(id model.TabID) error {
	return model.Errorf(model.TabClosed, "tab %d closed before it answered", id)
}
