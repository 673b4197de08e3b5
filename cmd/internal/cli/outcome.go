package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// do carries out an intent and prints how it went.
func (a *app) do(ctx context.Context, in intent.Intent) error {
	return a.perform(ctx, in, func(ctx context.Context, progress func(intent.Progress)) (intent.Outcome, error) {
		return a.client().Do(ctx, in, progress)
	})
}

func (a *app) perform(ctx context.Context, in intent.Intent, request func(context.Context, func(intent.Progress)) (intent.Outcome, error)) error {
	progress, done := a.progress()
	outcome, err := request(ctx, progress)
	done()
	return a.printOutcome(in, outcome, err)
}

// progress returns a function that shows how slow work is going, and one that
// clears up after it.
func (a *app) progress() (report func(intent.Progress), done func()) {
	const clearLine = "\r\x1b[K"
	reports := make(chan intent.Progress, 16)
	finished := make(chan struct{})
	stop := make(chan struct{})
	go func() {
		defer close(finished)
		for last := ""; ; {
			select {
			case <-stop:
				if a.interactive && last != "" {
					fmt.Fprint(a.stderr, clearLine)
				}
				return
			case p := <-reports:
				switch {
				case a.interactive && p.Total > 0:
					fmt.Fprintf(a.stderr, "%s%s: %d of %d", clearLine, p.Text, p.Done, p.Total)
				case a.interactive:
					fmt.Fprint(a.stderr, clearLine, p.Text, "…")
				case p.Text != last && p.Total == 0:
					a.say("%s", p.Text)
				}
				last = p.Text
			}
		}
	}()
	return func(p intent.Progress) {
		select {
		case reports <- p:
		default:
		}
	}, func() { close(stop); <-finished }
}

// printOutcome prints the plan of a dry run, or the ids of what was made, and
// says on stderr what happened.
func (a *app) printOutcome(in intent.Intent, o intent.Outcome, failure error) (err error) {
	switch {
	case a.json && failure == nil:
		if len(o.Spared) > 0 {
			a.say("Spared %s: see \"spared\"", model.Count(len(o.Spared), "tab"))
		}
		a.sayUnsearched(wire.Unsearched{Unknown: o.Unsearched})
		return a.printValue(o)
	case a.json:
	case in.DryRun:
		err = a.printPlan(o)
	case in.Kind == intent.Open || in.Kind == intent.Duplicate:
		err = printIDs(a, o.Tabs)
	case in.Kind == intent.Group:
		err = printIDs(a, o.Groups)
	}
	if in.DryRun && o.Changed {
		a.say("Dry run, so nothing has changed. Run for real, it ends in: %s", o.Label)
	} else if failure == nil {
		a.say("%s", o.Label)
	}
	if a.marked != nil && o.Undoable {
		a.marked.Step = o.Step
	}
	for _, note := range o.Notes {
		a.say("%s", note)
	}
	if !in.Force && slices.ContainsFunc(o.Spared, func(s intent.Spared) bool { return s.Reason != model.Navigated }) && forcibleKinds[in.Kind] {
		a.say("--force takes spared tabs too")
	}
	if o.Unsearched > 0 {
		a.say("`tabtiller index` loads those that sleep, a few at a time")
	}
	if failure != nil && o.Undoable {
		a.say("`tabtiller undo` takes back the part that was done")
	}
	return errors.Join(failure, err)
}

func (a *app) printPlan(o intent.Outcome) error {
	var rows [][]string
	for _, call := range o.Calls {
		rows = append(rows, []string{call.Method, call.Text})
		for _, tab := range call.Tabs {
			rows = append(rows, []string{"", "  " + tab})
		}
	}
	return a.printTable([]string{"call", "to"}, rows)
}
