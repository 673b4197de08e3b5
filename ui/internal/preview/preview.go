// Package preview is the pane that shows what the cursor's page says. It reads
// a page only once the cursor rests, and never wakes one.
package preview

import (
	"context"
	"time"

	"charm.land/bubbles/v2/viewport"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/ui/internal/state"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// rest is how long the cursor must stay on a row before its page is read.
const rest = 40 * time.Millisecond

// Pane is the preview.
type Pane struct {
	desk *state.Desk
	// wanted is what the cursor is on, and text what is known of it so far.
	wanted subject
	text   text
	body   body
	// reading counts the changes of wanted, so that a late answer is known as such.
	reading int
}

// subject is a row, with all of it that calls for a new reading when it changes.
type subject struct {
	key                              tree.Key
	url                              string
	loading, asleep, frozen, offline bool
	tabs                             int
}

// New returns the pane.
func New(d *state.Desk) *Pane { return &Pane{desk: d, body: body{view: viewport.New()}} }

// Track follows the cursor. While the pane is not shown, it reads nothing.
func (p *Pane) Track(shown bool) {
	var now subject
	if r := p.desk.Tree.Row(); r != nil && shown {
		now = subject{key: r.Key(), offline: p.desk.Mirror.Err != nil}
		if t := r.Tab; t != nil {
			now.url, now.loading, now.asleep, now.frozen = t.Address(), t.Loading(), t.Asleep(), t.Frozen
		} else {
			now.tabs = p.desk.Tree.ShownCount()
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
	p.reading++
	p.wait()
}

func (p *Pane) wait() {
	reading := p.reading
	p.desk.After("preview", rest, func() {
		if reading == p.reading {
			p.read()
		} else {
			p.wait()
		}
	})
}

func (p *Pane) read() {
	r, reading := p.desk.Tree.Row(), p.reading
	switch {
	case r == nil || r.Key() != p.wanted.key:
	case r.Tab == nil:
		p.show(summary(p.desk.Tree.Under(r).Tabs))
	default:
		p.text.count = "reading…"
		client, id := p.desk.Client.On(r.Browser.ID), r.Tab.ID
		p.desk.Go(func(ctx context.Context) state.Then {
			page, err := client.Peek(ctx, id)
			read := pageText(page)
			if err != nil {
				read = problem(err)
			}
			return func() {
				if reading == p.reading {
					p.show(read)
				}
			}
		})
	}
}

func (p *Pane) show(t text) {
	p.text = t
	p.body.theme = nil // Render it again.
}

// Scroll moves the text.
func (p *Pane) Scroll(lines int) { p.body.offset = max(0, p.body.offset+lines) }

// Click does nothing but give the pane the keys.
func (p *Pane) Click(int) {}

// Do does an action, and reports whether the tree should have the keys now.
func (p *Pane) Do(action keymap.Action) (leave bool) {
	if action == "reread" {
		p.read()
	}
	p.Scroll(action.Scroll(p.body.view.Height()))
	return action == "back"
}

// Hints lists the pane's keys, the most useful first.
func (p *Pane) Hints() []keymap.Hint {
	keys := p.desk.Keys
	return []keymap.Hint{keys.Hint("scroll", "down", "up"), keys.Hint("top, links", "top", "bottom"), keys.Hint("read again", "reread")}
}
