// Package actions is the UI's base mode: what each action of the key table does
// on the tree. To add one, give it a line in that table and one in New.
package actions

import (
	"context"
	"maps"
	"time"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/panes"
	"github.com/tabtiller/tabtiller/ui/internal/prompt"
	"github.com/tabtiller/tabtiller/ui/internal/requests"
	"github.com/tabtiller/tabtiller/ui/internal/state"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// Host is what the program around the UI provides.
type Host struct {
	// Rules are what tidying applies.
	Rules []intent.Rule
	// Run runs a line of the : prompt and returns what it printed. Complete lists
	// what the line's last word could be, each perhaps with a tab and a
	// description. Both are called on other goroutines.
	Run      func(ctx context.Context, line string, marked *Marked) (string, error)
	Complete func(line string) []string
	// Commands are the person's own.
	Commands []Command
	// Events lists the chrome.* events that can be watched.
	Events func() []string
	// Decode reads a file that an editor saved.
	Decode func([]byte) (string, error)
}

// Browse is the mode in which keys act on the tree.
type Browse struct {
	*state.App
	// Panes is the main screen that the tree is part of.
	Panes *panes.Panes

	pending  *requests.Requests
	host     Host
	handlers map[keymap.Action]func()
	// markRange is the range being marked, if any.
	markRange *tree.Range
	// marksOf has the marks that each of this UI's steps used up, for its undo to give back.
	marksOf map[int]tree.Marks
	// related is the group that the marked tabs were found for, or 0.
	related model.GroupID
	clicked struct {
		row tree.Key
		at  time.Time
	}
}

// New returns the mode.
func New(app *state.App, host Host) *Browse {
	b := &Browse{App: app, host: host, pending: requests.New(app), marksOf: map[int]tree.Marks{}}
	t := app.Tree
	each := func(in intent.Intent) func() { return func() { b.apply(change{intents: t.Selection().Intents(in)}) } }
	b.handlers = map[keymap.Action]func(){
		"mark_range": func() { b.markRange = t.StartRange() },
		"filter":     func() { prompt.Filter(app) },
		"jump":       func() { b.Find(false) },
		"index":      func() { b.index(t.Filter(), func() {}) },

		"show":        b.show,
		"group":       b.group,
		"ungroup":     each(intent.Intent{Kind: intent.Ungroup}),
		"rename":      b.rename,
		"color":       b.color,
		"collapse":    b.collapse,
		"dissolve":    b.dissolve,
		"name_window": b.nameWindow,
		"move":        b.move,
		"move_to":     b.moveTo,
		"nudge_down":  func() { b.nudge(1) },
		"nudge_up":    func() { b.nudge(-1) },
		"close":       func() { b.close(t.Selection(), t.Spares, true) },
		"close_group": func() { b.close(b.wholeGroup(), always(0), false) },
		"tidy":        b.tidyMenu,
		"edit":        b.edit,
		"undo":        func() { b.reverse(intent.Undo, 0) },
		"redo":        func() { b.reverse(intent.Redo, 0) },
		"recover":     b.recover,
		"dismiss":     b.dismiss,
		"history":     b.history,

		"topics": b.topics,
		"review": b.review,
		"switch": b.switchProject,
		"previous_tab": func() {
			b.send(changeIn(b.CurrentBrowser(), intent.Intent{Kind: intent.Focus, Previous: true}).following())
		},
		"stash_project": b.stashProject,
		"mark_related":  b.markRelated,

		"adopt":           b.adopt,
		"guided_adoption": b.pending.Guide,
		"wake":            b.pending.Wake,
		"cancel_adoption": b.pending.Cancel,
		"answer":          b.pending.Answer,
		"sessions":        b.sessions,
		"layouts":         b.layouts,
		"release":         b.release,
		"open":            func() { b.open(false) },
		"open_background": func() { b.open(true) },
		"pin":             b.pin,
		"copy":            func() { b.copy("urls", "URL") },
		"copy_markdown":   func() { b.copy("markdown", "Markdown link") },
		"mute":            b.mute,
		"reload":          b.reload,
		"sleep":           b.sleep,
		"duplicate":       each(intent.Intent{Kind: intent.Duplicate}),

		"command": prompt.NewCommand(app, host.Complete, b.runLine).Open,
		"help":    b.help,
		"back":    b.back,
		"suspend": app.Suspend,
		"quit":    func() { app.Quit(nil) },
	}
	maps.Copy(b.handlers, t.Actions())
	for _, command := range host.Commands {
		b.handlers[command.Action] = func() { b.runCommand(command) }
	}
	b.Panes = panes.New(app, host.Events, func(action keymap.Action) { b.handlers[action]() })
	b.Panes.Banner = b.banner
	for _, binding := range app.Keys.Bindings {
		inSidePane := binding.Modes&(keymap.Events|keymap.Preview) != 0
		if inSidePane && b.handlers[binding.Action] == nil && binding.Action != "accept" {
			b.handlers[binding.Action] = func() { b.Panes.Do(binding) }
		}
	}
	for _, how := range tidyOptions() {
		b.handlers[how.action] = func() {
			c, _ := b.planTidy(how)
			b.apply(c)
		}
	}
	return b
}

// Keys implements state.Mode.
func (b *Browse) Keys() keymap.Mode { return keymap.Browse }

// Do implements state.Mode.
func (b *Browse) Do(action keymap.Action) {
	binding := b.App.Keys.Find(action)
	if b.Tree.Target(true) != keymap.Marks {
		b.related = 0
	}
	if b.markRange != nil && b.handleInRange(binding) {
		return
	}
	if why := b.whyUnavailable(binding); why != "" {
		b.ShowError(why)
		return
	}
	if binding.On&keymap.StashRow != 0 && b.Tree.Target(binding.On&keymap.Marks != 0) == keymap.StashRow {
		b.onStash(action, b.Tree.Row().Stash.Name)
		return
	}
	b.handlers[action]()
}

// DoTimes implements state.Counter.
func (b *Browse) DoTimes(action keymap.Action, count int) bool {
	steps := map[keymap.Action]int{"down": count, "up": -count, "nudge_down": count, "nudge_up": -count}[action]
	switch {
	case b.markRange != nil || b.whyUnavailable(b.App.Keys.Find(action)) != "":
		return false
	case action == "down", action == "up":
		b.Tree.Step(steps)
	case action == "top", action == "bottom":
		b.Tree.GoToNumber(count)
	case steps != 0:
		b.nudge(steps)
	default:
		return false
	}
	return true
}

// whyUnavailable says why an action cannot run now, or returns "" if it can.
func (b *Browse) whyUnavailable(binding *keymap.Binding) string {
	target := b.Tree.Target(binding.On&keymap.Marks != 0)
	switch lost := b.Tree.LostTarget(); {
	case !binding.Local && len(b.Mirror.State.Browsers) == 0:
		return "No browser is connected"
	case !binding.Local && b.Mirror.Err != nil:
		return "Nothing was sent: " + b.Mirror.Err.Error()
	case binding.On == 0:
	case lost != nil && target != keymap.Marks:
		lost.MarkReported()
		return lost.What + " went away just now, so nothing was done · " + b.key("back") + " to go on"
	case binding.On&target != 0:
	case target == keymap.Nothing:
		return "There is no tab to do that to"
	case target == keymap.StashRow:
		return "That is for open tabs: " + b.key("show") + " opens this stash"
	case target == keymap.LooseTab && binding.Action == "rename":
		return "This tab is not in a group: " + b.key("group") + " groups it, and " +
			b.key("name_window") + " names its window"
	case target == keymap.LooseTab:
		return "This tab is not in a group: " + b.key("group") + " groups it"
	case binding.On&keymap.WindowRow == 0:
		return "That is for groups: put the cursor on one"
	default:
		return "That is for windows: put the cursor on one"
	}
	return ""
}

func (b *Browse) key(action keymap.Action) string { return b.App.Keys.Key(action) }

// back undoes the first of these that applies: a refusal, running jobs, marks, the filter,
// an adoption.
func (b *Browse) back() {
	marked, _ := b.Tree.Marked()
	lost := b.Tree.LostTarget()
	b.Tree.ClearLostTarget()
	switch {
	case lost != nil && lost.Reported:
		// The esc that the refusal asked for does nothing more.
	case b.CancelJobs():
	case marked > 0:
		b.Tree.ClearMarks()
	case b.Tree.Filter() != "":
		_ = b.Tree.SetFilter("") // No text is a good query.
	case b.pending.Waiting():
		b.pending.Cancel()
	}
}
