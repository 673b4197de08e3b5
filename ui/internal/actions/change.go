package actions

import (
	"context"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/keymap"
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
	// question, if set, is the title of a dialog that shows the plan and the warnings first.
	question, verb string
	warnings       []string
	// notes say what was left out before the hub was asked.
	notes []string
	// scope, if set, names the tabs that were examined, for when there is nothing to do.
	scope     string
	keepMarks bool
	// run, if set, carries out each intent in place of Client.Do. What it would
	// close is known only from a dry run.
	run runFunc
	// suffix is appended to the outcome's label.
	suffix string
	// follow puts the cursor on the first tab of the outcome.
	follow bool
	// onDone, if set, is called at the end: with context.Canceled if the question was
	// declined.
	onDone func(error)
}

type runFunc func(context.Context, intent.Intent, func(intent.Progress)) (intent.Outcome, error)

// changeIn returns a change in one browser that neither uses nor clears the marks.
func changeIn(browser *model.Browser, in intent.Intent) change {
	in.Browser = browser.ID
	in.Run = browser.Run
	return change{intents: []intent.Intent{in}, keepMarks: true}
}

func (c change) following() change {
	c.follow = true
	return c
}

// apply makes a change, asking first if it says so, would end a shared group or
// would quit the browser. Only the hub knows what an undo would close.
func (b *Browse) apply(c change) {
	if len(c.intents) == 0 {
		b.ShowInfo(strings.Join(append([]string{"Nothing was done"}, c.notes...), " · "))
		return
	}
	kind := c.intents[0].Kind
	if c.question == "" && kind != intent.Undo && kind != intent.Redo && c.run == nil && !b.anyShared() {
		b.send(c)
		return
	}
	b.runIntents(c, true, func(plans []intent.Outcome, err error) {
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
		g.Title = "Are you sure?"
		g.Verb = "go on"
	}
	for _, note := range c.notes {
		g.Warnings = append(g.Warnings, note+".")
	}
	closing := 0
	for i, plan := range plans {
		// The dry runs of later undos saw the tabs as they are before the first, so they cannot
		// narrow.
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
		g.Warnings = append(g.Warnings, warnings...)
		g.Lines = append(g.Lines, lines...)
	}
	if closing > 0 && c.intents[0].Kind != intent.Close {
		g.Warnings = append([]string{"This closes " + model.Count(closing, "tab") + "."}, g.Warnings...)
	}
	g.No = func() {
		b.ShowInfo("Nothing was changed")
		if c.onDone != nil {
			c.onDone(context.Canceled)
		}
	}
	dialog.Open(b.App, g)
}

func (b *Browse) send(c change) {
	var marks tree.Marks
	if !c.keepMarks {
		marks = b.Tree.ClearMarks()
	}
	settleCursor := b.Tree.Bookmark()
	b.runIntents(c, false, func(outcomes []intent.Outcome, err error) {
		all := merge(outcomes)
		settleCursor()
		b.keepMarksForUndo(c, outcomes, marks)
		// A row that the person closed just now is not a lost target.
		if lost := b.Tree.LostTarget(); lost != nil && (lost.Closed == 0 || slices.Contains(all.Closed, lost.Closed)) {
			b.Tree.ClearLostTarget()
		}
		if err != nil && !all.Changed {
			b.Tree.RestoreMarks(marks)
		}
		if c.follow && len(all.Tabs) > 0 {
			b.follow(c.intents[0].Browser, all.Tabs[0])
		}
		b.report(c, all, err)
	})
}

// keepMarksForUndo notes the marks that a change has used up, and gives them back after its undo.
func (b *Browse) keepMarksForUndo(c change, outcomes []intent.Outcome, marks tree.Marks) {
	for i, o := range outcomes {
		were, marked := b.marksOf[o.Step]
		switch {
		case marks.Len() > 0 && o.Undoable:
			b.marksOf[o.Step] = marks
		case marked && c.intents[i].Kind == intent.Undo && b.Tree.Target(true) != keymap.Marks:
			b.Tree.RestoreMarks(were, o.Tabs...)
			delete(b.marksOf, o.Step)
		}
	}
}

// follow puts the cursor on a tab of a browser or, with none named, of whichever has it.
func (b *Browse) follow(browser string, id model.TabID) {
	for _, other := range b.Mirror.State.Browsers {
		if (browser == "" || browser == other.ID) && b.Tree.GoTo(tree.Key{Browser: other.ID, Kind: tree.TabRow, ID: int(id)}) {
			return
		}
	}
}

// request makes a change that has a request of its own, and asks nothing first. OnDone may be nil.
func (b *Browse) request(run func(context.Context) (intent.Outcome, error), onDone func(error)) {
	c := change{intents: []intent.Intent{{}}, keepMarks: true, onDone: onDone}
	c.run = func(ctx context.Context, _ intent.Intent, _ func(intent.Progress)) (intent.Outcome, error) {
		return run(ctx)
	}
	b.send(c)
}

// runIntents sends intents as one job, and stops at the first that fails.
func (b *Browse) runIntents(c change, dryRun bool, then func([]intent.Outcome, error)) {
	intents := c.intents
	run := c.run
	if run == nil {
		run = b.Client.Do
	}
	b.StartJob(func(ctx context.Context, report func(intent.Progress)) state.Callback {
		var outcomes []intent.Outcome
		for _, in := range intents {
			in.DryRun = dryRun
			o, err := run(ctx, in, report)
			outcomes = append(outcomes, o)
			if err != nil {
				return func() { then(outcomes, err) }
			}
		}
		return func() { then(outcomes, nil) }
	}, intents...)
}
