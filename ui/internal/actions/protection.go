package actions

import (
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// sparesFunc returns the states, such as pinned, that keep a tab out of a change.
type sparesFunc func(*model.Browser, *model.Tab) model.Protection

// always spares the same states in every tab.
func always(spares model.Protection) sparesFunc {
	return func(*model.Browser, *model.Tab) model.Protection { return spares }
}

// unloadChange returns a change that unloads pages (close, sleep, reload or send), and the
// tabs that it does not spare. It has a question if one of those is edited.
func unloadChange(kind intent.Kind, verb string, s tree.Selection, spares sparesFunc) (c change, taken tree.Selection) {
	among := model.AllProtections
	if kind == intent.Reload || kind == intent.Send {
		among = model.Edited
	}
	c.verb = verb
	for _, part := range s {
		var spared []intent.Spared
		part.Tabs, spared = intent.Spare(part.Tabs, func(t *model.Tab) string {
			if kind == intent.Sleep && !plan.CanSleep(t) {
				return "" // The hub says why it stays awake.
			}
			return (t.Protection() & among & spares(part.Browser, t)).String()
		})
		if len(spared) > 0 {
			c.notes = append(c.notes, intent.DescribeSpared(part.Browser, spared))
		}
		if len(part.Tabs) > 0 {
			// The hub still spares a tab that is typed into from now on.
			in := intent.Intent{Kind: kind, Force: true, Shown: model.SeenNow(part.Tabs)}
			c.intents = append(c.intents, part.Intent(in))
			taken = append(taken, part)
		}
	}
	losesText := func(t *model.Tab) bool { return t.Edited && (kind != intent.Sleep || plan.CanSleep(t)) }
	if slices.ContainsFunc(taken.Tabs(), losesText) {
		c.question = question(verb, taken.Tabs())
	}
	return c, taken
}

func question(verb string, tabs []*model.Tab) string {
	return strings.ToUpper(verb[:1]) + verb[1:] + " " + intent.Name(tabs) + "?"
}

func (b *Browse) reload() {
	c, _ := unloadChange(intent.Reload, "reload", b.Tree.Selection(), b.Tree.Spares)
	b.apply(c)
}

// sleep leaves the playing tabs under a heading awake.
func (b *Browse) sleep() {
	heading := b.Tree.Target(true)&(keymap.GroupRow|keymap.WindowRow) != 0 && b.Tree.Filter() == ""
	spares := b.Tree.Spares
	if heading {
		spares = always(model.Playing)
	}
	c, _ := unloadChange(intent.Sleep, "put to sleep", b.Tree.Selection(), spares)
	b.apply(c)
}
