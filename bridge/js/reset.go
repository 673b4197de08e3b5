package js

import (
	"context"
	"fmt"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// cleanupTime is how long the hub may take over one step of a reset.
const cleanupTime = 5 * time.Second

// reset is the cleaning up after one loop. Its other fields may be read once done is closed.
type reset struct {
	done   chan struct{}
	result wire.JSReset
	// unclosed are the watches that the next reset is to try again.
	unclosed []*bridge.Watch
}

// startReset stops a loop and cleans up after it, once the previous reset is over.
// Either may be nil.
func startReset(client *bridge.Client, l *loop, previous *reset) *reset {
	r := &reset{done: make(chan struct{})}
	if l != nil {
		l.stop(errReset)
	}
	go func() {
		defer close(r.done)
		var watches []*bridge.Watch
		if previous != nil {
			<-previous.done
			watches = previous.unclosed
		}
		if l != nil {
			r.drain(client, l)
			// A call that was on its way may have opened one more.
			watches = append(watches, l.api.watches.takeAll()...)
		}
		r.closeWatches(watches)
		r.report(client, nil)
	}()
	return r
}

func (r *reset) drain(client *bridge.Client, l *loop) {
	<-l.done
	sent := l.calls.unanswered()
	r.result.Calls = len(sent)
	for i, c := range sent {
		select {
		case <-c.done:
		default:
			r.report(client, sent[i:])
			<-c.done
		}
		if model.CodeOf(c.err) == model.OutcomeUnknown {
			r.result.Failures = append(r.result.Failures, fmt.Sprintf("%s: %v", c.name(), c.err))
		}
	}
}

func (r *reset) closeWatches(watches []*bridge.Watch) {
	ctx, stop := context.WithTimeout(context.Background(), cleanupTime)
	defer stop()
	for _, w := range watches {
		if err := w.Close(ctx); err != nil {
			r.unclosed = append(r.unclosed, w)
			r.result.Failures = append(r.result.Failures, fmt.Sprintf("a watch is still open: %v", err))
		} else {
			r.result.Watches++
		}
	}
}

// report tells the hub what is left, for `doctor` to show.
func (r *reset) report(client *bridge.Client, draining []*call) {
	var names []string
	for _, c := range draining {
		names = append(names, c.name())
	}
	ctx, stop := context.WithTimeout(context.Background(), cleanupTime)
	defer stop()
	_ = client.ReportJS(ctx, names, r.result.Failures) // Without a hub there is nobody to tell.
}

func (r *reset) wait(ctx context.Context) (wire.JSReset, error) {
	select {
	case <-r.done:
		return r.result, nil
	case <-ctx.Done():
		const message = "a reset is still waiting for calls already sent: `tabtiller doctor` names them"
		return wire.JSReset{}, model.Errorf(model.CodeOf(context.Cause(ctx)), message)
	}
}
