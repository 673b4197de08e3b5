// Package picker is the one list to choose from: it filters as one types, or,
// as a menu, takes one key for each line.
package picker

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/input"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

// Item is one line of a list. Its texts must be clean.
type Item struct {
	// Keys comes first, in a column of its own, and Suffix last.
	Keys, Text, Detail, Suffix string
	// Keywords are searched besides Text.
	Keywords string
	// Color, if set, puts a bar in a group's colour before the text.
	Color model.Color
	Dim   bool
	// Action is what chooses it in a menu.
	Action keymap.Action
	Choose func()
	// Secondary, if set, is what the complete key does to it.
	Secondary func()
	// Actions are what a menu's other keys do to the item under the cursor.
	Actions map[keymap.Action]func()
}

// Source is a list whose items are made only when they are shown.
type Source struct {
	Count int
	Item  func(i int) Item
	// Text is what an item is searched by, as model.Fold gives it.
	Text func(i int) string
}

// Items makes a source of a short list.
func Items(items []Item) Source {
	return Source{
		Count: len(items),
		Item:  func(i int) Item { return items[i] },
		Text:  func(i int) string { return model.Fold(items[i].Text + " " + items[i].Keywords) },
	}
}

// Picker is the list and how to show it.
type Picker struct {
	Source
	// Title and Note are set into the border, Hint stands in for the typed text,
	// and Verb is what choosing does.
	Title, Note, Hint, Verb string
	// Fuzzy matches letters in order, where otherwise whole words must be there.
	Fuzzy bool
	// Menu, if set, is the mode whose keys choose items. A menu is not filtered.
	Menu keymap.Mode
	// Hints are the footer's hints for the items' Actions.
	Hints []keymap.Hint
	// FromInput, if set, makes an item of the typed text, which heads the list.
	FromInput func(typed string) Item
	// Width is the box's. KeysWidth and DetailWidth are those of two columns.
	Width, KeysWidth, DetailWidth int
	// HideDetailIfNarrow leaves out the details where they would crowd the text.
	HideDetailIfNarrow bool
	// ColorColumn keeps a column for that bar on every line.
	ColorColumn bool
	// FullScreen fills the screen, and stays open when an item is chosen.
	FullScreen bool

	app         *state.App
	field       input.Field
	matcher     matcher
	order       []int
	cursor, top int
	// list is where the items were last drawn.
	list image.Rectangle
}

// Open shows a picker.
func Open(app *state.App, p *Picker) {
	p.app = app
	p.matcher.fuzzy = p.Fuzzy
	p.filter()
	app.Push(p)
}

func (p *Picker) filter() {
	p.order = p.matcher.rank(p.field.Text(), p.Count, p.Text)
	p.cursor = 0
	p.top = 0
}

func (p *Picker) length() int {
	if p.FromInput != nil {
		return len(p.order) + 1
	}
	return len(p.order)
}

func (p *Picker) item(line int) Item {
	line -= p.length() - len(p.order)
	if line < 0 {
		return p.FromInput(p.field.Text())
	}
	return p.Item(p.order[line])
}

// Keys implements state.Mode.
func (p *Picker) Keys() keymap.Mode {
	if p.Menu != 0 {
		return p.Menu
	}
	return keymap.Typing
}

// Overlay implements state.Overlay.
func (p *Picker) Overlay() {}

// Do implements state.Mode.
func (p *Picker) Do(action keymap.Action) {
	n := p.length()
	switch {
	case action == "back":
		p.app.Close(p)
	case n == 0:
	case action == "next", action == "down":
		p.cursor = (p.cursor + 1) % n
	case action == "previous", action == "up":
		p.cursor = (p.cursor + n - 1) % n
	case action == "accept":
		p.choose(p.item(p.cursor).Choose)
	case action == "complete":
		p.choose(p.item(p.cursor).Secondary)
	case p.item(p.cursor).Actions[action] != nil:
		p.choose(p.item(p.cursor).Actions[action])
	case p.Menu != 0:
		for line := range n {
			if item := p.item(line); item.Action == action {
				p.choose(item.Choose)
			}
		}
	}
}

func (p *Picker) choose(then func()) {
	if then == nil {
		return
	}
	if !p.FullScreen {
		p.app.Close(p)
	}
	then()
}

// Type implements state.TextHandler.
func (p *Picker) Type(msg tea.Msg) {
	switch key, _ := msg.(tea.KeyPressMsg); {
	case key.Code == tea.KeyPgDown:
		p.Scroll(p.list.Dy())
	case key.Code == tea.KeyPgUp:
		p.Scroll(-p.list.Dy())
	case p.Menu == 0 && p.field.Type(msg):
		p.filter()
	}
}

// Scroll implements state.Scroller.
func (p *Picker) Scroll(lines int) { p.cursor = max(0, min(p.cursor+lines, p.length()-1)) }

// Click implements state.Clicker: one click selects, and another chooses.
func (p *Picker) Click(x, y int) {
	switch line := p.top + y - p.list.Min.Y; {
	case !image.Pt(x, y).In(p.list) || line >= p.length():
	case line == p.cursor:
		p.Do("accept")
	default:
		p.cursor = line
	}
}
