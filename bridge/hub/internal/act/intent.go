package act

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// Do carries out the person's intent.
func (s *Service) Do(r rpc.Request, req wire.DoRequest) (intent.Outcome, error) {
	in := req.Intent
	in.Browser = cmp.Or(in.Browser, req.Browser)
	if in.Kind == intent.Undo || in.Kind == intent.Redo {
		if outcome, handled, err := s.reverseDeletion(r, in); handled {
			return outcome, err
		}
	}
	a := s.ActionFor(in)
	intoGroup := in.Kind == intent.Nudge || in.Into != "" && (in.Kind == intent.Move || in.Kind == intent.Group)
	if intoGroup && len(in.Tabs) == 1 && in.Query == "" {
		a.target = in.Tabs[0]
	}
	outcome, err := s.Perform(r, in.Browser, a)
	if err != nil {
		return outcome, err
	}
	return outcome, a.AwaitLoad(r, in.WaitLoad)
}

// ActionFor returns the action that carries out an intent.
func (s *Service) ActionFor(in intent.Intent) *Action {
	a := &Action{Kind: in.Kind, DryRun: in.DryRun, Unrecorded: in.Kind == intent.Focus || in.Kind == intent.Reload}
	a.SearchesText = in.SearchesText()
	a.Draft = func(tx *browsers.Tx, conns []*browsers.Conn) ([]*Part, error) {
		if in.Kind == intent.Undo || in.Kind == intent.Redo {
			return s.draftReversal(tx, conns, in, a)
		}
		return DraftIntent(tx, conns, in)
	}
	return a
}

// AwaitLoad waits until the pages of the action's tabs have loaded, unless timeout is zero.
func (a *Action) AwaitLoad(ctx context.Context, timeout time.Duration) error {
	if timeout <= 0 || a.DryRun || len(a.parts) != 1 {
		return nil
	}
	tabs := a.Outcome.Tabs
	var closed error
	err := a.parts[0].Conn.AwaitWithin(ctx, timeout, func(m *model.Browser) bool {
		for ; len(tabs) > 0; tabs = tabs[1:] {
			if t := m.Tab(tabs[0]); t == nil {
				closed = model.Errorf(model.TabClosed, "tab %d closed before its page had loaded", tabs[0])
			} else if t.Loading() || t.URL == "" {
				return false
			}
		}
		return true
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return model.Errorf(model.BrowserError, "tab %d is open, but its page has not loaded in %v", tabs[0], timeout)
	}
	return errors.Join(err, closed)
}

// DraftIntent works an intent out in each browser that it is meant for.
func DraftIntent(tx *browsers.Tx, conns []*browsers.Conn, in intent.Intent) (parts []*Part, err error) {
	if in.Run != "" && conns[0].Browser.Run != in.Run {
		return nil, model.Errorf(model.TabNotFound, "the browser has restarted since, so those tabs are gone")
	}
	tabs, err := tx.SplitTabs(conns, in.Tabs)
	if err != nil {
		return nil, err
	}
	var missing error
	for _, c := range conns {
		if tabs != nil {
			in.Tabs = tabs[c]
			if in.Tabs == nil {
				continue
			}
		}
		p := NewPart(tx, c)
		p.Draft, err = intent.Resolve(c.Mirror(tx), p.Base, in, time.Now())
		switch {
		case err == nil:
			parts = append(parts, p)
		case tabs == nil && mayBeElsewhere(err):
			missing = err
		default:
			return nil, err
		}
	}
	if len(parts) == 0 {
		return nil, missing
	}
	if tabs != nil || in.SpansBrowsers() {
		return parts, nil
	}
	return onlyPart(tx, parts)
}

// mayBeElsewhere reports whether err is about something that another browser may have.
func mayBeElsewhere(err error) bool {
	code := model.CodeOf(err)
	return code == model.GroupNotFound || code == model.WindowNotFound || code == model.SessionNotFound
}

// onlyPart returns the one part that an intent for a single browser is meant for.
func onlyPart(tx *browsers.Tx, parts []*Part) ([]*Part, error) {
	if found := slices.DeleteFunc(slices.Clone(parts), func(p *Part) bool { return len(p.Tabs) == 0 }); len(found) > 0 {
		parts = found
	}
	if len(parts) == 1 {
		return parts, nil
	}
	conns := make([]*browsers.Conn, len(parts))
	for i, p := range parts {
		conns[i] = p.Conn
	}
	return nil, tx.Ambiguous("this", conns)
}
