// Package picker is the one list to choose from: it filters as one types, or,
// as a menu, takes one key for each line.
package picker

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/input"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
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

// Remote is a list that is searched elsewhere.
type Remote interface {
	// Search is called with the text whenever that changes. The answer comes through Picker.Show.
	Search(typed string)
	// Do reports whether it has taken an action.
	Do(keymap.Action) bool
	// DrawItem draws an item behind the cursor's column.
	DrawItem(f *paint.Frame, l *paint.Line, i int)
	// Decorate sets the labels of the box, and returns the footer and what to say of an empty list.
	Decorate(box *paint.Box, cursor int) (hints []keymap.Hint, empty string)
	// NearEnd is called when the cursor comes within a screen of the last item.
	NearEnd()
	state.RowsObserver
}

// Picker is the list and how to show it.
type Picker struct {
	Items []Item
	// Remote, if set, gives and draws the items.
	Remote Remote
	// Title and Note are set into the border, Hint stands in for the typed text,
	// and Verb is what choosing does.
	Title, Note, Hint, Verb string
	// Menu, if set, is the mode whose keys choose items. A menu is not filtered.
	Menu keymap.Mode
	// Hints are the footer's hints for the items' Actions.
	Hints []keymap.Hint
	// Suggestion is the text at first. Typing replaces it, and until then it hides no item.
	Suggestion string
	// FromInput, if set, makes an item of the typed text, which heads the list.
	FromInput func(typed string) Item
	// InputLast has that item end the list instead.
	InputLast bool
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
	app.Push(p)
	p.filter()
	p.field.SetSelected(p.Suggestion)
}

func (p *Picker) filter() {
	p.cursor = 0
	p.top = 0
	if p.Remote != nil {
		p.Remote.Search(p.field.Text())
	} else {
		p.order = p.matcher.rank(p.field.Text(), p.Items)
	}
}

// Show replaces the items of a Remote, and puts the cursor on one.
func (p *Picker) Show(items []Item, cursor int) {
	p.Items = items
	p.cursor = max(0, min(cursor, len(items)-1))
	p.order = make([]int, len(items))
	for i := range p.order {
		p.order[i] = i
	}
}

// Cursor is the line that the cursor is on.
func (p *Picker) Cursor() int { return p.cursor }

// SetText replaces what was typed.
func (p *Picker) SetText(text string) {
	p.field.Set(text)
	p.filter()
}

// RowsChanged implements state.RowsObserver.
func (p *Picker) RowsChanged() {
	if p.Remote != nil {
		p.Remote.RowsChanged()
	}
}

func (p *Picker) moveTo(line int) {
	p.cursor = line
	if p.Remote != nil && line+p.list.Dy() >= p.length() {
		p.Remote.NearEnd()
	}
}

func (p *Picker) length() int {
	if p.FromInput != nil {
		return len(p.order) + 1
	}
	return len(p.order)
}

func (p *Picker) item(line int) Item {
	if !p.InputLast {
		line -= p.length() - len(p.order)
	}
	if line < 0 || line == len(p.order) {
		return p.FromInput(p.field.Text())
	}
	return p.Items[p.order[line]]
}

// Keys implements state.Mode.
func (p *Picker) Keys() keymap.Mode {
	switch {
	case p.Menu != 0:
		return p.Menu
	case p.Remote != nil:
		return keymap.Finder
	}
	return keymap.Typing
}

// Overlay implements state.Overlay.
func (p *Picker) Overlay() {}

// Do implements state.Mode.
func (p *Picker) Do(action keymap.Action) {
	n := p.length()
	switch {
	case p.Remote != nil && p.Remote.Do(action):
	case action == "back", action == "finder_cancel":
		p.app.Close(p)
	case n == 0:
	case action == "next", action == "down", action == "finder_down":
		p.moveTo((p.cursor + 1) % n)
	case action == "previous", action == "up", action == "finder_up":
		p.moveTo((p.cursor + n - 1) % n)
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
func (p *Picker) Scroll(lines int) { p.moveTo(max(0, min(p.cursor+lines, p.length()-1))) }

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
