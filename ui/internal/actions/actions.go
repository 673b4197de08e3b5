// Package actions is the UI's base mode: what each action of the key table does
// on the tree. To add one, give it a line in that table and one in New.
package actions

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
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
	*state.Desk
	// Panes is the main screen that the tree is part of.
	Panes *panes.Panes

	asks     *requests.Requests
	host     Host
	handlers map[keymap.Action]func()
	// span is the range being marked, if any.
	span    *tree.Range
	clicked struct {
		row tree.Key
		at  time.Time
	}
}

// New returns the mode.
func New(d *state.Desk, host Host) *Browse {
	b, t := &Browse{Desk: d, host: host, asks: requests.New(d)}, d.Tree
	each := func(in intent.Intent) func() { return func() { b.apply(change{intents: t.Selection().Intents(in)}) } }
	b.handlers = map[keymap.Action]func(){
		"mark_range": func() { b.span = t.StartRange() },
		"filter":     func() { prompt.Filter(d) },
		"jump":       func() { b.Jump(false) },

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
		"guided_adoption": b.asks.Guide,
		"wake":            b.asks.Wake,
		"cancel_adoption": b.asks.Cancel,
		"answer":          b.asks.Answer,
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

		"command": prompt.NewCommand(d, host.Complete, b.runLine).Open,
		"help":    b.help,
		"back":    b.back,
		"suspend": d.Suspend,
		"quit":    func() { d.Quit(nil) },
	}
	maps.Copy(b.handlers, t.Actions())
	b.Panes = panes.New(d, host.Events, func(action keymap.Action) { b.handlers[action]() })
	b.Panes.Banner = b.banner
	for _, binding := range d.Keys.Bindings {
		if b.handlers[binding.Action] == nil && binding.Modes&(keymap.Events|keymap.Preview) != 0 && binding.Action != "accept" {
			b.handlers[binding.Action] = func() { b.Panes.Do(binding) }
		}
	}
	for _, how := range tidyings() {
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
	binding := b.Desk.Keys.Find(action)
	if b.span != nil && b.ranging(binding) {
		return
	}
	if why := b.obstacle(binding); why != "" {
		b.Refuse(why)
		return
	}
	b.handlers[action]()
}

// obstacle says why an action cannot apply now, if it cannot.
func (b *Browse) obstacle(binding *keymap.Binding) string {
	aim := b.Tree.Aim(binding.On&keymap.Marks != 0)
	switch slip := b.Tree.Slipped(); {
	case !binding.Local && len(b.Mirror.State.Browsers) == 0:
		return "No browser is connected"
	case !binding.Local && b.Mirror.Err != nil:
		return "Nothing was sent: " + b.Mirror.Err.Error()
	case binding.On == 0:
	case slip != nil && aim != keymap.Marks:
		slip.Renew()
		return slip.What + " went away just now, so nothing was done · " + b.key("back") + " to go on"
	case binding.On&aim != 0:
	case aim == keymap.Nothing:
		return "There is no tab to do that to"
	case aim == keymap.LooseTab && binding.Action == "rename":
		return "This tab is not in a group: " + b.key("group") + " groups it, and " + b.key("name_window") + " names its window"
	case aim == keymap.LooseTab:
		return "This tab is not in a group: " + b.key("group") + " groups it"
	case binding.On&keymap.WindowRow == 0:
		return "That is for groups: put the cursor on one"
	default:
		return "That is for windows: put the cursor on one"
	}
	return ""
}

func (b *Browse) key(action keymap.Action) string { return b.Desk.Keys.Key(action) }

// back peels one layer.
func (b *Browse) back() {
	marked, _ := b.Tree.Marked()
	slip := b.Tree.Slipped()
	switch b.Tree.Noticed(); {
	case slip != nil && slip.Told, b.Cancel():
	case marked > 0:
		b.Tree.ClearMarks()
	case b.Tree.Filter() != "":
		_ = b.Tree.SetFilter("") // No text is a good query.
	case b.asks.Waiting():
		b.asks.Cancel()
	}
}

// Draw implements state.Mode.
func (b *Browse) Draw(f *paint.Frame) {
	keys, aim := b.Desk.Keys, b.Tree.Aim(true)
	var hints []keymap.Hint
	switch {
	case b.span != nil:
		hints = []keymap.Hint{keys.Hint("extend the range", "down", "up"), keys.Hint("keep it", "mark_range"), keys.Hint("drop it", "back")}
	case len(b.Mirror.State.Browsers) == 0:
		f.Footer(keys.Hint("layouts", "layouts"), keys.Hint("command", "command"), keys.Hint("quit", "quit"), keys.Hint("help", "help"))
		return
	case b.asks.Waiting():
		f.Footer(keys.Hint("lend this tab", "adopt"), keys.Hint("filter", "filter"), keys.Hint("jump", "jump"), keys.Hint("cancel", "back"), keys.Hint("help", "help"))
		return
	case aim == keymap.Marks:
		hints = []keymap.Hint{keys.Hint("unmark", "back")}
	case b.Tree.Filter() != "":
		hints = []keymap.Hint{keys.Hint("unfilter", "back"), keys.Hint("mark all", "mark_all")}
	}
	if r := b.Tree.Row(); r != nil && r.Tab != nil && r.Browser.Notes.Claims[r.Tab.ID].Session != "" {
		hints = append(hints, keys.Hint("release", "release"))
	}
	hints = append(hints, keys.Footer(aim)...)
	if b.Panes.Shown() {
		hints = slices.Insert(hints, min(len(hints), 5), keys.Hint("next pane", "next_pane"))
	} else {
		hints = append(hints, keys.Hint("events", "events"), keys.Hint("preview", "preview"))
	}
	f.Footer(append(hints, keys.Hint("layouts", "layouts"), keys.Hint("sessions", "sessions"), keys.Hint("help", "help"))...)
}
