package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// CallTime is how long Chrome has to answer a call.
const CallTime = 30 * time.Second

const (
	// window is how many calls may be on their way at once.
	window = 64
	// slowTime is when a plan starts to report its progress, and can be cancelled.
	slowTime = time.Second
)

// ErrGone means that the browser has disconnected, and nothing more was sent.
var ErrGone = model.Errorf(model.NoBrowser, "the browser has disconnected")

// Wait returns Chrome's answer to a call. A call that has none in time is not
// sent again: its outcome is unknown.
func Wait(ctx context.Context, call *wire.Pending, patience time.Duration) (wire.Reply, error) {
	defer call.Abandon()
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	reply, err := call.Wait(ctx)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		err = model.Errorf(model.OutcomeUnknown, "the browser did not answer in %v, and may be waiting for you; the call was not sent again", patience.Round(time.Millisecond))
	case errors.Is(err, wire.ErrClosed):
		err = ErrGone
	}
	return reply, err
}

func wait(ctx context.Context, call *wire.Pending) (wire.Reply, error) {
	return Wait(ctx, call, CallTime)
}

// Describe returns the call that a step stands for.
func Describe(b *model.Browser, want plan.Wish, s plan.Step) intent.Call {
	method, args := s.Native()
	return intent.Call{Method: method, Args: args, Text: s.Describe(b, want)}
}

// flight is a step whose answer has not been read.
type flight struct {
	step  plan.Step
	call  int // its place in Calls
	reply *wire.Pending
}

// send starts a step, with the ids as they are by now.
func (j *Job) send(s plan.Step) flight {
	var call intent.Call
	var resolved plan.Step
	j.Browser.View(func(b *model.Browser) {
		resolved = j.IDs.In(b).Step(s)
		call.Method, call.Args = resolved.Native()
		worded := resolved
		worded.Group = s.Group
		call.Text = worded.Describe(b, j.Want)
	})
	j.Calls = append(j.Calls, call)
	if s.Op == plan.NameWindow {
		if err := j.Browser.NameWindow(resolved.Window, s.Name); err != nil {
			j.Notes = append(j.Notes, "The window's name will not outlast the hub: "+model.Clean(err.Error()))
		}
		return flight{step: s}
	}
	j.Turn.Sending(resolved)
	return flight{s, len(j.Calls) - 1, j.Browser.Ask(wire.ExtCall, j.native(s, call))}
}

// native adds to a step's call what the extension is to remember of it.
func (j *Job) native(s plan.Step, call intent.Call) wire.NativeCall {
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

// land reads a step's answer, and learns from it the id of what it made.
func (j *Job) land(ctx context.Context, f flight) error {
	if f.reply == nil {
		return nil
	}
	reply, err := wait(ctx, f.reply)
	j.Calls[f.call].Millis = float64(reply.Took.Microseconds()) / 1000
	if err == nil && f.step.Makes() {
		err = j.learn(f.step, reply.Body)
	}
	if err != nil {
		j.Calls[f.call].Error = model.Clean(model.Redact(err.Error()))
	}
	return err
}

func (j *Job) learn(s plan.Step, answer []byte) error {
	var made struct {
		ID   int
		Tabs []struct{ ID model.TabID }
	}
	var target any = &made
	if s.Op == plan.NewGroup {
		target = &made.ID
	}
	if err := json.Unmarshal(answer, target); err != nil || made.ID == 0 || s.Op == plan.OpenWindow && len(made.Tabs) == 0 {
		return model.Errorf(model.OutcomeUnknown, "the browser did not say what it made; for an incognito window, allow the extension in incognito")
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

// sendAll sends steps one behind the other, and waits only where one needs an
// id that an earlier one makes. It stops sending at the first error that it sees,
// or when ctx ends.
func (j *Job) sendAll(ctx context.Context, steps []plan.Step) (failure error) {
	var flying []flight
	start := time.Now()
	done := 0
	landOldest := func() {
		f := flying[0]
		flying = flying[1:]
		done++
		if fatal(failure) && f.reply != nil {
			// Having waited in vain once, do not wait again for each.
			f.reply.Abandon()
			j.Calls[f.call].Error = "no answer"
		} else if err := j.land(context.WithoutCancel(ctx), f); failure == nil || fatal(err) || dragging(err) {
			failure = err
		}
		if time.Since(start) > slowTime && done < len(steps) {
			j.Progress(intent.Progress{Done: done, Total: len(steps), Text: "arranging tabs"})
		}
	}
	for _, s := range steps {
		needs := func(f flight) bool {
			return f.step.Op == plan.NewGroup && f.step.Group == s.Group || f.step.Op == plan.TearOff && f.step.Window == s.Window
		}
		for len(flying) >= window || slices.ContainsFunc(flying, needs) {
			landOldest()
		}
		// A short plan is over sooner than it could be stopped, and is better whole.
		if failure != nil || ctx.Err() != nil && time.Since(start) > slowTime {
			break
		}
		flying = append(flying, j.send(s))
	}
	for len(flying) > 0 {
		landOldest()
	}
	if failure == nil && done < len(steps) {
		return model.Errorf(model.Cancelled, "cancelled")
	}
	return failure
}

func (j *Job) fail(f flight, err error) {
	j.failures = append(j.failures, fmt.Sprintf("could not %s: %s", j.Calls[f.call].Text, model.Clean(model.Redact(err.Error()))))
}
