package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/chromeerr"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

const (
	// maxUnanswered is how many calls may await their replies at once.
	maxUnanswered = 64
	// slowAfter is when a plan starts to report its progress, and can be cancelled.
	slowAfter = time.Second
)

// ErrGone means that the browser has disconnected, and nothing more was sent.
var ErrGone = model.Errorf(model.NoBrowser, "the browser has disconnected")

// Wait returns Chrome's answer to a call. A call that has none in time is not
// sent again: its outcome is unknown.
func Wait(ctx context.Context, call *wire.Pending, timeout time.Duration) (wire.Reply, error) {
	defer call.Abandon()
	ctx, stop := context.WithTimeout(ctx, timeout)
	defer stop()
	reply, err := call.Wait(ctx)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		err = model.Errorf(model.OutcomeUnknown,
			"the browser did not answer in %v, and may be waiting for you; the call was not sent again",
			timeout.Round(time.Millisecond))
	case errors.Is(err, wire.ErrClosed):
		err = ErrGone
	}
	return reply, err
}

func wait(ctx context.Context, call *wire.Pending) (wire.Reply, error) {
	return Wait(ctx, call, wire.CallTimeout)
}

// Describe returns the call that a step stands for.
func Describe(b *model.Browser, want plan.Wish, s plan.Step) intent.Call {
	method, args := s.Native()
	return intent.Call{Method: method, Args: args, Text: s.Describe(b, want)}
}

// sentStep is a step whose reply has not been read.
type sentStep struct {
	step  plan.Step
	call  int // its index in Job.Calls
	reply *wire.Pending
}

// send starts a step, with the current ids in place of placeholders and replaced ones.
func (j *Job) send(s plan.Step) sentStep {
	var call intent.Call
	var resolved plan.Step
	j.Browser.View(func(b *model.Browser) {
		resolved = j.IDs.In(b).Step(s)
		call.Method, call.Args = resolved.Native()
		// Want has a new group's title under its placeholder.
		described := resolved
		described.Group = s.Group
		call.Text = described.Describe(b, j.Want)
	})
	j.Calls = append(j.Calls, call)
	if s.Op == plan.NameWindow {
		if err := j.Browser.NameWindow(resolved.Window, s.Name); err != nil {
			j.Notes = append(j.Notes, "The window's name will not outlast the hub: "+model.Clean(err.Error()))
		}
		return sentStep{step: s}
	}
	j.Turn.Sending(resolved)
	return sentStep{s, len(j.Calls) - 1, j.Browser.Ask(wire.ExtCall, j.nativeCall(s, call))}
}

// nativeCall adds to a step's call what the extension is to remember of it.
func (j *Job) nativeCall(s plan.Step, call intent.Call) wire.NativeCall {
	native := wire.NativeCall{Method: call.Method, Args: call.Args}
	if s.Page.Returns() {
		native.Restores = &s.Page
	}
	if j.Step == 0 || !s.Makes() {
		return native
	}
	native.Receipt = &wire.Receipt{Step: j.Step}
	if s.Opens() {
		native.Receipt.Asked.Tab = s.Tabs[0]
	}
	switch s.Op {
	case plan.NewGroup:
		native.Receipt.Asked.Group = s.Group
	case plan.OpenWindow, plan.TearOff:
		native.Receipt.Asked.Window = s.Window
	}
	return native
}

// readReply waits for a step's reply, and records it in Calls and IDs.
func (j *Job) readReply(ctx context.Context, sent sentStep) error {
	if sent.reply == nil {
		return nil
	}
	reply, err := wait(ctx, sent.reply)
	j.Calls[sent.call].Millis = float64(reply.Took.Microseconds()) / 1000
	if err == nil && sent.step.Makes() {
		err = j.recordIDs(sent.step, reply.Body)
	}
	if err != nil {
		j.Calls[sent.call].Error = model.Clean(model.Redact(err.Error()))
	}
	return err
}

// recordIDs notes the ids that Chrome gave to what a step made.
func (j *Job) recordIDs(s plan.Step, answer []byte) error {
	var made struct {
		ID   int
		Tabs []struct{ ID model.TabID }
	}
	var target any = &made
	if s.Op == plan.NewGroup {
		target = &made.ID
	}
	err := json.Unmarshal(answer, target)
	if err != nil || made.ID == 0 || s.Op == plan.OpenWindow && len(made.Tabs) == 0 {
		return model.Errorf(model.OutcomeUnknown,
			"the browser did not say what it made; for an incognito window, allow the extension in incognito")
	}
	switch s.Op {
	case plan.NewGroup:
		j.IDs.Groups[s.Group] = model.GroupID(made.ID)
	case plan.OpenWindow:
		j.IDs.Windows[s.Window] = model.WindowID(made.ID)
		j.IDs.Tabs[s.Tabs[0]] = made.Tabs[0].ID
	case plan.TearOff:
		j.IDs.Windows[s.Window] = model.WindowID(made.ID)
	default:
		j.IDs.Tabs[s.Tabs[0]] = model.TabID(made.ID)
	}
	return nil
}

// sendAll sends steps in order, and waits for a reply only where a step needs the
// id that it holds. It stops sending at the first error that it sees, or when ctx ends.
func (j *Job) sendAll(ctx context.Context, steps []plan.Step) (failure error) {
	var unanswered []sentStep
	start := time.Now()
	done := 0
	readOldest := func() {
		sent := unanswered[0]
		unanswered = unanswered[1:]
		done++
		if fatal(failure) && sent.reply != nil {
			// After one timeout, do not wait wire.CallTimeout again for each other call.
			sent.reply.Abandon()
			j.Calls[sent.call].Error = "no answer"
		} else {
			err := j.readReply(context.WithoutCancel(ctx), sent)
			if failure == nil || fatal(err) || chromeerr.Is(err, chromeerr.Dragging) {
				failure = err
			}
		}
		if time.Since(start) > slowAfter && done < len(steps) {
			j.Progress(intent.Progress{Done: done, Total: len(steps), Text: "arranging tabs"})
		}
	}
	for _, s := range steps {
		makesNeededID := func(sent sentStep) bool {
			return sent.step.Op == plan.NewGroup && sent.step.Group == s.Group ||
				sent.step.Op == plan.TearOff && sent.step.Window == s.Window
		}
		for len(unanswered) >= maxUnanswered || slices.ContainsFunc(unanswered, makesNeededID) {
			readOldest()
		}
		// A cancel counts only after slowAfter: a short plan is better finished than half done.
		if failure != nil || ctx.Err() != nil && time.Since(start) > slowAfter {
			break
		}
		unanswered = append(unanswered, j.send(s))
	}
	for len(unanswered) > 0 {
		readOldest()
	}
	if failure == nil && done < len(steps) {
		return model.Errorf(model.Cancelled, "cancelled")
	}
	return failure
}

// noteFailure records a refused step. The job goes on, but will close nothing.
func (j *Job) noteFailure(sent sentStep, err error) {
	reason := model.Clean(model.Redact(err.Error()))
	j.failures = append(j.failures, fmt.Sprintf("could not %s: %s", j.Calls[sent.call].Text, reason))
}
