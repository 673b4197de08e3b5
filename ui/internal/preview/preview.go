// Package preview is the pane that shows what the cursor's page says. It reads
// a page only once the cursor rests, and never wakes one.
package preview

import (
	"context"
	"time"

	"charm.land/bubbles/v2/viewport"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/state"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// debounce is how long the cursor must stay on a row before its page is read.
const debounce = 40 * time.Millisecond

// Pane is the preview.
type Pane struct {
	app *state.App
	// wanted is what the cursor is on, and text what is known of it so far.
	wanted target
	text   text
	body   body
	// generation counts the changes of wanted, so that a late answer can be dropped.
	generation int
}

// target is a row, with the properties whose change calls for reading it again.
type target struct {
	key                              tree.Key
	url                              string
	loading, asleep, frozen, offline bool
	tabs                             int
}

// New returns the pane.
func New(app *state.App) *Pane { return &Pane{app: app, body: body{view: viewport.New()}} }

// Track follows the cursor. While the pane is not shown, it reads nothing.
func (p *Pane) Track(shown bool) {
	var now target
	if r := p.app.Tree.Row(); r != nil && shown {
		now = target{key: r.Key(), offline: p.app.Mirror.Err != nil}
		if t := r.Tab; t != nil {
			now.url = t.Address()
			now.loading = t.Loading()
			now.asleep = t.Asleep()
			now.frozen = t.Frozen
		} else {
			now.tabs = p.app.Tree.ShownCount()
		}
	}
	if now == p.wanted {
		return
	}
	if now.key != p.wanted.key || now.url != p.wanted.url {
		p.show(text{})
		p.body.offset = 0
	}
	p.wanted = now
	p.generation++
	p.wait()
}

func (p *Pane) wait() {
	generation := p.generation
	p.app.After("preview", debounce, func() {
		if generation == p.generation {
			p.read()
		} else {
			p.wait()
		}
	})
}

func (p *Pane) read() {
	r := p.app.Tree.Row()
	generation := p.generation
	switch {
	case r == nil || r.Key() != p.wanted.key:
	case r.Stash != nil:
		name := r.Stash.Name
		p.app.Go(func(context.Context) state.Callback {
			read := stashText(p.app.Client.Library().Load(name, 0))
			return func() {
				if generation == p.generation {
					p.show(read)
				}
			}
		})
	case r.Tab == nil:
		p.show(summary(p.app.Tree.TabsOf(r).Tabs))
	default:
		p.text.count = "reading…"
		client := p.app.Client.On(r.Browser.ID)
		id := r.Tab.ID
		p.app.Go(func(ctx context.Context) state.Callback {
			read := readPage(ctx, client, id)
			return func() {
				if generation == p.generation {
					p.show(read)
				}
			}
		})
	}
}

// readPage returns what a page says or, if it cannot be read now, what it said when it last could.
func readPage(ctx context.Context, client *bridge.Client, id model.TabID) text {
	page, err := client.Peek(ctx, id)
	if err == nil {
		return pageText(page)
	}
	if known, unknown := client.KnownText(ctx, id); unknown == nil {
		return knownText(known)
	}
	return problem(err)
}

func (p *Pane) show(t text) {
	p.text = t
	p.body.theme = nil // Render it again.
}

// Scroll moves the text.
func (p *Pane) Scroll(lines int) { p.body.offset = max(0, p.body.offset+lines) }

// Click does nothing but focus the pane.
func (p *Pane) Click(int) {}

// Do does an action, and reports whether the tree should have the focus now.
func (p *Pane) Do(action keymap.Action) (leave bool) {
	if action == "reread" {
		p.read()
	}
	p.Scroll(action.Scroll(p.body.view.Height()))
	return action == "back"
}

// Hints lists the pane's keys, the most useful first.
func (p *Pane) Hints() []keymap.Hint {
	keys := p.app.Keys
	return []keymap.Hint{
		keys.Hint("scroll", "down", "up"),
		keys.Hint("top, links", "top", "bottom"),
		keys.Hint("read again", "reread"),
	}
}
