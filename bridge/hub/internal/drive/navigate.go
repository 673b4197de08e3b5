package drive

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/page"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// IsStep reports whether a navigation's URL is a step through the tab's history.
func IsStep(url string) bool { return url == "back" || url == "forward" }

func (r *run) navigate(ctx context.Context) (err error) {
	if !slices.Contains([]string{"", "load", "domcontentloaded", "none"}, r.WaitUntil) {
		return model.Errorf(model.Usage, `waitUntil is "load", "domcontentloaded" or "none"`)
	}
	if err := r.checkTyped(); err != nil {
		return err
	}
	method, params, err := r.navigation(ctx)
	if err != nil {
		return err
	}
	deadline := time.Now().Add(r.timeout(pageTime))
	var answer struct{ ErrorText string }
	r.sent = true
	if err := r.attachment.Run(ctx, r.timeout(pageTime), method, params, &answer); err != nil {
		return err
	}
	switch {
	case answer.ErrorText == "net::ERR_ABORTED":
		return model.Errorf(model.BrowserError, "the tab stays where it was: that address is a download, has no content, or was given up")
	case answer.ErrorText != "" && answer.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		return model.Errorf(model.BrowserError, "the page did not load: %s", answer.ErrorText)
	case r.WaitUntil == "none":
		return nil
	}
	if IsStep(r.URL) {
		// Chrome answers that before it has begun.
		r.await(ctx, time.Now().Add(page.AnswerTime), func(a *activity) bool { return a.begun })
	}
	if !r.await(ctx, deadline, func(a *activity) bool { return !a.loading || a.parsed && r.WaitUntil == "domcontentloaded" }) {
		return cmp.Or(ctx.Err(), model.Errorf(model.TimedOut, "the page has not loaded in %v", r.timeout(pageTime)))
	}
	r.settle(ctx, nil)
	if err := r.report(ctx, outline{}); err != nil {
		return err
	}
	// The browser shows a page of its own for a failure that has no body.
	var status int
	var address string
	r.registry.Do(func(tx *browsers.Tx) {
		if t := r.conn.Mirror(tx).Tab(r.Tab); t != nil {
			status, address = r.activity.In(tx).status, t.URL
		}
	})
	if r.allows(address) {
		r.out.Status = status
	}
	return nil
}

// checkTyped refuses to leave a page that holds the person's typing, unless they say so themselves.
func (r *run) checkTyped() (err error) {
	theirWish := r.allowed == nil && (r.Force || r.Action == wire.AnswerDialog)
	r.conn.View(func(m *model.Browser) {
		if t := m.Tab(r.Tab); t != nil && t.TypedByHand && !theirWish {
			err = model.Errorf(model.TabEdited, "the person has typed into tab %d, and leaving the page would lose that", r.Tab)
		}
	})
	return err
}

// navigation returns the command that goes to the action's URL.
func (r *run) navigation(ctx context.Context) (method string, params object, err error) {
	if !IsStep(r.URL) {
		address, err := model.ParseAddress(r.URL)
		if err == nil && !r.allows(address) {
			err = model.Errorf(model.SiteNotAllowed, "the person has not allowed this session to use %s", own.Origin(address))
		}
		return "Page.navigate", object{"url": address}, err
	}
	var history struct {
		CurrentIndex int `json:"currentIndex"`
		Entries      []struct {
			ID  int    `json:"id"`
			URL string `json:"url"`
		} `json:"entries"`
	}
	if err := r.attachment.Run(ctx, 0, "Page.getNavigationHistory", nil, &history); err != nil {
		return "", nil, err
	}
	at := history.CurrentIndex + map[string]int{"back": -1, "forward": 1}[r.URL]
	if at < 0 || at >= len(history.Entries) {
		return "", nil, model.Errorf(model.Failed, "tab %d has no page to go %s to", r.Tab, r.URL)
	} else if !r.allows(history.Entries[at].URL) {
		// Where a lent tab has been is the person's business.
		return "", nil, model.Errorf(model.SiteNotAllowed, "that page is on a site that the person has not allowed this session")
	}
	return "Page.navigateToHistoryEntry", object{"entryId": history.Entries[at].ID}, nil
}
