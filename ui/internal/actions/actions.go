// Package actions is the UI's base mode: what each action of the key table does
// on the tree. To add one, give it a line in that table and one in New.
package actions

import (
	"context"
	"maps"
	"time"

	"github.com/tabtiller/tabtiller/keymap"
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
	Run      func(ctx context.Context, line string) (string, error)
	Complete func(line string) []string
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
	clicked   struct {
		row tree.Key
		at  time.Time
	}
}

// New returns the mode.
func New(app *state.App, host Host) *Browse {
	b := &Browse{App: app, host: host, pending: requests.New(app)}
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
		"copy":            b.copy,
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
	if b.markRange != nil && b.handleInRange(binding) {
		return
	}
	if why := b.whyUnavailable(binding); why != "" {
		b.ShowError(why)
		return
	}
	b.handlers[action]()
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
