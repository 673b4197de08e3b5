package page

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// ErrDialog is the cause of a context that UntilDialog has cancelled.
var ErrDialog = errors.New("the page shows a dialog")

const dialogOpening, dialogClosed = "Page.javascriptDialogOpening", "Page.javascriptDialogClosed"

// followDialog keeps the debugger on for as long as a dialog shows, since one that opened
// before the debugger came cannot be answered.
func (a *Attachment) followDialog(tx *browsers.Tx, method string, params json.RawMessage) {
	state := a.state.In(tx)
	if method != dialogOpening && method != dialogClosed {
		return
	}
	if state.dialog != nil {
		state.dialog = nil
		a.Release(tx)
	}
	var dialog wire.Dialog
	switch {
	case method == dialogClosed || json.Unmarshal(params, &dialog) != nil:
	case dialog.Type == "beforeunload" && state.leaving:
		a.send("Page.handleJavaScriptDialog", map[string]bool{"accept": true}).Abandon()
	default:
		state.dialog = &dialog
		state.users++
	}
	tx.Notify()
}

// Dialog returns the dialog that the page shows, or nil.
func (a *Attachment) Dialog(tx *browsers.Tx) *wire.Dialog { return a.state.In(tx).dialog }

// UntilDialog returns a context that ends with ErrDialog as soon as the page shows a dialog,
// which would hold up whatever is sent to it.
func (a *Attachment) UntilDialog(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	registry := a.service.registry
	registry.Do(func(tx *browsers.Tx) {
		if a.Dialog(tx) != nil {
			cancel(ErrDialog)
		}
	})
	registry.Go(func() {
		if registry.Await(ctx, func(tx *browsers.Tx) bool { return a.Dialog(tx) != nil }) == nil {
			cancel(ErrDialog)
		}
	})
	return ctx, func() { cancel(nil) }
}

// checkDialog refuses a tab that is known to show a dialog.
func (s *Service) checkDialog(c *browsers.Conn, id model.TabID) error {
	return s.registry.Try(func(tx *browsers.Tx) error {
		a, t := (*s.attachments.In(tx))[c][id], c.Mirror(tx).Tab(id)
		if a == nil || t == nil || a.Dialog(tx) == nil {
			return nil
		}
		return unreadable(t, "it shows a dialog ("+a.Dialog(tx).Type+"); a snapshot shows it, and it must be answered first")
	})
}

// LetLeave has tabs close without asking whether to leave their pages, until end is called.
func (s *Service) LetLeave(ctx context.Context, c *browsers.Conn, tabs []model.TabID) (end func()) {
	var attached []*Attachment
	s.registry.Do(func(tx *browsers.Tx) {
		for _, id := range tabs {
			// A page that cannot be attached to is asleep, or cannot ask.
			if a, err := s.Attach(tx, c, id); err == nil {
				a.state.In(tx).leaving = true
				attached = append(attached, a)
				if a.Dialog(tx) != nil {
					a.send("Page.handleJavaScriptDialog", map[string]bool{"accept": false}).Abandon()
				}
			}
		}
	})
	ctx, stop := context.WithTimeout(ctx, time.Second)
	defer stop()
	for _, a := range attached {
		_, _ = a.Ping(ctx) // Chrome closes a hung page without asking.
	}
	return func() {
		s.registry.Do(func(tx *browsers.Tx) {
			for _, a := range attached {
				a.state.In(tx).leaving = false
				a.Release(tx)
			}
		})
	}
}
