package drive

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/devtools"
	"github.com/tabtiller/tabtiller/bridge/wire"
)

const (
	// A page has settled once it has not changed for quietTime, which it has restlessTime to do.
	quietTime    = 30 * time.Millisecond
	restlessTime = 400 * time.Millisecond
	// requestTime is how long the requests that an action set off are waited for.
	requestTime = 2 * time.Second
	// arrivalTime is how long a new page has to arrive and be parsed, and loadTime how much longer to load.
	arrivalTime = 15 * time.Second
	loadTime    = time.Second
)

// activity is what the page has done since the action began.
type activity struct {
	topFrame string
	// begun says that the top frame has begun to load, loading that it still does, and parsed that its new document is whole.
	begun, loading, parsed bool
	// status is that of the latest response for the top frame.
	status int
	// requests has the ids of those that may change the page, and have not ended.
	requests map[string]bool
}

// follow takes the page's events.
func (r *run) follow(tx *browsers.Tx, e wire.Entry) {
	var p struct {
		Frame    string `json:"frameId"`
		Request  string `json:"requestId"`
		Type     string `json:"type"`
		Response struct {
			Status int `json:"status"`
		} `json:"response"`
	}
	a := r.activity.In(tx)
	if strings.HasPrefix(e.Event, "Runtime.") || wire.Unmarshal(e.Args[0], &p) != nil {
		return
	}
	inTop := p.Frame == a.topFrame
	switch e.Event {
	case "Page.frameStartedLoading":
		if inTop {
			a.begun, a.loading, a.parsed = true, true, false
		}
	case "Page.frameStoppedLoading":
		a.loading = a.loading && !inTop
	case "Page.domContentEventFired":
		a.parsed = true
	case devtools.FrameNavigated:
		// The requests of the page that was left are never heard of again.
		if _, top := devtools.Navigated(e.Event, e.Args[0]); top {
			clear(a.requests)
		}
	case "Network.requestWillBeSent":
		if p.Type == "Fetch" || p.Type == "XHR" || p.Type == "Script" || p.Type == "Document" && !inTop {
			if a.requests == nil {
				a.requests = map[string]bool{}
			}
			a.requests[p.Request] = true
		}
	case "Network.responseReceived":
		if p.Type == "Document" && inTop {
			a.status = p.Response.Status
		} else if p.Type == "Document" {
			delete(a.requests, p.Request) // A frame of another site takes the rest with it.
		}
	case "Network.loadingFinished", "Network.loadingFailed":
		delete(a.requests, p.Request)
	default:
		return
	}
	tx.Notify()
}

// await waits until the page's activity passes a test or its tab has closed, and reports whether that came in time.
func (r *run) await(ctx context.Context, deadline time.Time, test func(*activity) bool) bool {
	return r.registry.AwaitUntil(ctx, deadline, func(tx *browsers.Tx) bool {
		return test(r.activity.In(tx)) || r.conn.Mirror(tx).Tab(r.Tab) == nil
	}) == nil
}

// settle waits until the page has done what an action set off. In is the document that got it, or nil.
func (r *run) settle(ctx context.Context, in *document) {
	arrival, requests := time.Now().Add(arrivalTime), time.Now().Add(requestTime)
	for ctx.Err() == nil {
		rest := object{"quietMs": quietTime.Milliseconds(), "longestMs": restlessTime.Milliseconds()}
		// Chrome holds a step back while the page is being left, so this may end only with the next page.
		_, err := r.step(ctx, in, "rest", rest, nil)
		now := time.Now()
		switch {
		case now.After(arrival):
			r.note("the page is still loading")
			return
		case !r.await(ctx, now, func(a *activity) bool { return !a.loading || a.parsed }):
			r.await(ctx, arrival, func(a *activity) bool { return !a.loading || a.parsed })
			r.await(ctx, time.Now().Add(loadTime), func(a *activity) bool { return !a.loading })
			in, requests = nil, time.Now().Add(requestTime)
		case errors.Is(err, errGone):
			in = nil
		case err == nil && now.Before(requests) && !r.await(ctx, now, (*activity).idle):
			if !r.await(ctx, requests, (*activity).idle) {
				r.note("a request is still going on")
			}
		default:
			return
		}
	}
}

func (a *activity) idle() bool { return len(a.requests) == 0 }

// change does something to the page, and answers with what has changed once that has settled.
// Do returns the document that got it, or nil.
func (r *run) change(ctx context.Context, do func(top *document) (*document, error)) error {
	before, err := r.outline(ctx, "")
	if err != nil {
		return err
	}
	in, err := do(before.document)
	if err != nil {
		return err
	}
	r.settle(ctx, in)
	return r.report(ctx, before)
}
