package actions

import (
	"context"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/dryrun"
	"github.com/tabtiller/tabtiller/ui/internal/dialog"
	"github.com/tabtiller/tabtiller/ui/internal/state"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// change is the one way in which a key alters the browser.
type change struct {
	// intents run in order; there is one for each browser concerned.
	intents []intent.Intent
	// question, if set, has the plan shown and confirmed first, under warnings.
	question, verb string
	warnings       []string
	// notes say what was left out before the hub was asked.
	notes []string
	// scope, if set, says where it looked when it finds nothing to do.
	scope     string
	keepMarks bool
	// via, if set, carries out each intent in place of Client.Do. What it would
	// close is known only from a dry run.
	via request
	// suffix goes behind the outcome's label.
	suffix string
	// follow puts the cursor on the first tab of the outcome.
	follow bool
	// ended, if set, hears how it ended: with context.Canceled if declined.
	ended func(error)
}

type request func(context.Context, intent.Intent, func(intent.Progress)) (intent.Outcome, error)

// aside returns a change in one browser that the marks have no part in.
func aside(browser *model.Browser, in intent.Intent) change {
	in.Browser, in.Run = browser.ID, browser.Run
	return change{intents: []intent.Intent{in}, keepMarks: true}
}

// apply makes a change, asking first if it says so, would end a shared group or
// would quit the browser. Only the hub knows what an undo would close.
func (b *Browse) apply(c change) {
	if len(c.intents) == 0 {
		b.Say(strings.Join(append([]string{"Nothing was done"}, c.notes...), " · "))
		return
	}
	if kind := c.intents[0].Kind; c.question == "" && kind != intent.Undo && kind != intent.Redo && c.via == nil && !b.anyShared() {
		b.send(c)
		return
	}
	b.do(c, true, func(plans []intent.Outcome, err error) {
		all := merge(plans)
		switch {
		case err != nil:
			b.report(c, intent.Outcome{}, err)
		case c.question == "" && len(all.EndsShared) == 0 && !all.Quits:
			for i, plan := range plans {
				c.intents[i].Step = plan.Step
			}
			b.send(c)
		case !all.Changed:
			b.report(c, all, nil)
		default:
			b.ask(c, plans)
		}
	})
}

func (b *Browse) anyShared() bool {
	for _, browser := range b.Mirror.State.Browsers {
		for _, g := range browser.Groups {
			if g.Shared {
				return true
			}
		}
	}
	return false
}

func (b *Browse) ask(c change, plans []intent.Outcome) {
	g := &dialog.Dialog{Title: c.question, Verb: c.verb, Warnings: c.warnings, Yes: func() { b.send(c) }}
	if c.question == "" {
		g.Title, g.Verb = "Are you sure?", "go on"
	}
	for _, note := range c.notes {
		g.Warnings = append(g.Warnings, note+".")
	}
	closing := 0
	for i, plan := range plans {
		// Of several undos, only the first was planned on the tabs that it will meet.
		if i == 0 || plan.Step == 0 {
			c.intents[i].Narrow(plan)
		}
		closing += len(plan.Closed)
		browser := b.Mirror.State.Browser(c.intents[i].Browser)
		if all := b.Mirror.State.Browsers; browser == nil && len(all) == 1 {
			browser = all[0]
		} else if browser == nil {
			browser = &model.Browser{Name: "the browser"}
		}
		warnings, lines := dryrun.Describe(browser, plan)
		g.Warnings, g.Lines = append(g.Warnings, warnings...), append(g.Lines, lines...)
	}
	if closing > 0 && c.intents[0].Kind != intent.Close {
		g.Warnings = append([]string{"This closes " + model.Count(closing, "tab") + "."}, g.Warnings...)
	}
	g.No = func() {
		if b.Say("Nothing was changed"); c.ended != nil {
			c.ended(context.Canceled)
		}
	}
	dialog.Open(b.Desk, g)
}

func (b *Browse) send(c change) {
	var marks tree.Marks
	if !c.keepMarks {
		marks = b.Tree.ClearMarks()
	}
	b.do(c, false, func(outcomes []intent.Outcome, err error) {
		all := merge(outcomes)
		// What the person just did is no surprise to them.
		if slip := b.Tree.Slipped(); slip != nil && (slip.Closed == 0 || slices.Contains(all.Closed, slip.Closed)) {
			b.Tree.Noticed()
		}
		if err != nil && !all.Changed {
			b.Tree.RestoreMarks(marks)
		}
		if c.follow && len(all.Tabs) > 0 {
			b.Tree.GoTo(tree.Key{Browser: c.intents[0].Browser, Kind: tree.TabRow, ID: int(all.Tabs[0])})
		}
		b.report(c, all, err)
	})
}

// do sends intents as one job, and stops at the first that fails.
func (b *Browse) do(c change, dryRun bool, then func([]intent.Outcome, error)) {
	intents, via := c.intents, c.via
	if via == nil {
		via = b.Client.Do
	}
	b.Start(func(ctx context.Context, report func(intent.Progress)) state.Then {
		var outcomes []intent.Outcome
		for _, in := range intents {
			in.DryRun = dryRun
			o, err := via(ctx, in, report)
			if outcomes = append(outcomes, o); err != nil {
				return func() { then(outcomes, err) }
			}
		}
		return func() { then(outcomes, nil) }
	}, intents...)
}

// merge makes one outcome of several. Its label speaks of those that changed
// something, if any did.
func merge(outcomes []intent.Outcome) (all intent.Outcome) {
	var labels []string
	for _, o := range outcomes {
		if all.Label = o.Label; o.Changed {
			labels = append(labels, o.Label)
		}
		all.Changed, all.Undoable, all.Quits = all.Changed || o.Changed, all.Undoable || o.Undoable, all.Quits || o.Quits
		all.Tabs, all.Closed = append(all.Tabs, o.Tabs...), append(all.Closed, o.Closed...)
		all.Notes, all.EndsShared = append(all.Notes, o.Notes...), append(all.EndsShared, o.EndsShared...)
	}
	if len(labels) > 0 {
		all.Label = strings.Join(labels, "; ")
	}
	return all
}

func (b *Browse) report(c change, o intent.Outcome, err error) {
	say := func(extra ...string) string {
		return strings.Join(slices.Concat([]string{o.Label + c.suffix}, extra, c.notes, o.Notes), " · ")
	}
	switch {
	case model.CodeOf(err) == model.Cancelled && !o.Changed:
		b.Say("Cancelled")
	case err != nil && o.Changed:
		b.Fail(say(err.Error()))
	case err != nil:
		b.Fail(err.Error())
	case !o.Changed && c.scope != "":
		b.Say(say("looked at " + c.scope))
	case !o.Changed:
		b.Say(say())
	case c.intents[0].Kind == intent.Undo:
		b.Did(say(b.key("redo") + " to redo"))
	case o.Undoable:
		b.Did(say(b.key("undo") + " to undo"))
	default:
		b.Did(say())
	}
	if c.ended != nil {
		c.ended(err)
	}
}

// tell reports on a request that is not an intent.
func (b *Browse) tell(done string, err error) {
	if err != nil {
		b.Fail(err.Error())
	} else {
		b.Did(done)
	}
}
