package drive

import (
	"cmp"
	"context"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/page"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// sendAnswer answers the dialog that the page shows.
func (r *run) sendAnswer(ctx context.Context) error {
	var dialog *wire.Dialog
	r.registry.Do(func(tx *browsers.Tx) { dialog = r.attachment.Dialog(tx) })
	if dialog == nil {
		return model.Errorf(model.Failed, "tab %d shows no dialog, or one that opened unwatched and that only the person can answer", r.Tab)
	} else if r.Accept && dialog.Type != "alert" && !r.allows(dialog.URL) {
		return model.Errorf(model.SiteNotAllowed, "that dialog is of a site that this session cannot use, so it can only be dismissed")
	}
	if r.Accept && dialog.Type == "beforeunload" {
		if err := r.checkTyped(); err != nil {
			return err
		}
	}
	params := object{"accept": r.Accept, "promptText": cmp.Or(r.Text, dialog.Default)}
	if err := r.attachment.Run(ctx, 0, "Page.handleJavaScriptDialog", params, &struct{}{}); err != nil {
		return err
	}
	r.sent = true
	return r.registry.AwaitUntil(ctx, time.Now().Add(page.AnswerTime), func(tx *browsers.Tx) bool {
		return r.attachment.Dialog(tx) != dialog || r.conn.Mirror(tx).Tab(r.Tab) == nil
	})
}

// answerDialog reports what has come of sendAnswer.
func (r *run) answerDialog(ctx context.Context) error {
	r.settle(ctx, nil)
	return r.report(ctx, outline{})
}
