package outline

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// ErrEmpty means that the person emptied the file, which cancels the edit.
var ErrEmpty = model.Errorf(model.Cancelled, "the file was emptied, so nothing was changed")

// Mistake is a line that cannot be read.
type Mistake struct {
	Line    int
	Problem string
}

func (m *Mistake) Error() string { return fmt.Sprintf("line %d: %s", m.Line, m.Problem) }

// reference is a window, group or tab that a line names by its id.
type reference struct {
	kind string
	id   int
}

type parser struct {
	base   plan.Arrangement
	unused map[model.TabID]plan.Slot
	seen   map[reference]int // the line that names each
	wish   plan.Wish
	line   int

	strip       *plan.Strip
	group       model.GroupID
	groupIndent int
	// readPage, if set, takes what a line says of a tab's page, and lets lines add tabs.
	readPage func(id model.TabID, text string) error
}

// Parse reads the edited text, and returns the intent that makes the edit. The
// error is ErrEmpty or a *Mistake.
func (o *Outline) Parse(text string) (intent.Intent, error) {
	p := &parser{}
	if err := p.parse(o.Base, text); err != nil {
		return intent.Intent{}, err
	}
	in := intent.Intent{Kind: intent.Arrange, Browser: o.Browser, Run: o.Run, Shown: o.Shown}
	for _, s := range o.Base.Strips {
		for _, slot := range s.Slots {
			if _, deleted := p.unused[slot.Tab]; deleted {
				in.Tabs = append(in.Tabs, slot.Tab)
			}
		}
	}
	in.Edit = &plan.Edit{From: o.Base, To: p.wish.Arrangement}
	return in, nil
}

func (p *parser) parse(base plan.Arrangement, text string) error {
	p.base, p.unused, p.seen = base, map[model.TabID]plan.Slot{}, map[reference]int{}
	p.wish.Looks = map[model.GroupID]model.Look{}
	for _, s := range base.Strips {
		for _, slot := range s.Slots {
			p.unused[slot.Tab] = slot
		}
	}
	for line := range strings.Lines(text) {
		p.line++
		if err := p.read(line); err != nil {
			return &Mistake{p.line, model.Clean(err.Error())}
		}
	}
	if p.strip == nil {
		return ErrEmpty
	}
	p.wish.Legalize()
	return nil
}

func (p *parser) read(line string) error {
	content := strings.TrimSpace(line)
	if content == "" || content[0] == '#' {
		return nil
	}
	margin, _, _ := strings.Cut(line, content)
	indent := len(strings.ReplaceAll(margin, "\t", "    "))
	head, name, hasName := strings.Cut(content, ":")
	words := strings.Fields(head)
	switch {
	case len(words) == 0:
		return errors.New("a line starts with window, group, pin or a tab's number")
	case words[0] != "window" && p.strip == nil:
		return errors.New("a window line must come first")
	case words[0] != "window" && words[0] != "group":
		return p.readTab(content, indent)
	case !hasName && len(words) > 1:
		return fmt.Errorf("a colon goes before the name, as in `%s: Reading`", words[0])
	case words[0] == "window":
		return p.readWindow(words[1:], strings.TrimSpace(name))
	}
	p.groupIndent = indent
	return p.readGroup(words[1:], strings.TrimSpace(name))
}

// checkUnique refuses an id that has had a line already.
func (p *parser) checkUnique(what string, id int) error {
	key := reference{what, id}
	if line := p.seen[key]; line != 0 {
		return fmt.Errorf("%s %d is on line %d too", what, id, line)
	}
	p.seen[key] = p.line
	return nil
}

// rename keeps a name that only looks different because it was cleaned.
func rename(old, edited string) string {
	if written(old) == edited {
		return old
	}
	return edited
}

func (p *parser) readWindow(words []string, name string) error {
	p.group = model.NoGroup
	if len(words) == 0 || len(words) == 1 && words[0] == "new" {
		p.strip = p.wish.NewWindow(false)
		p.strip.Name = name
		return nil
	}
	id, _ := strconv.Atoi(words[0])
	old := p.base.Strip(model.WindowID(id))
	if old == nil || len(words) > 1 {
		return fmt.Errorf("%q is not a window in this file; `window:` makes a new one", strings.Join(words, " "))
	}
	p.strip = &plan.Strip{Window: old.Window, Name: rename(old.Name, name), Incognito: old.Incognito, Active: old.Active}
	p.wish.Strips = append(p.wish.Strips, p.strip)
	return p.checkUnique("window", id)
}

func (p *parser) readGroup(words []string, title string) error {
	look := model.Look{Title: title, Color: model.Colors[1+len(p.wish.Looks)%8]}
	p.group = model.NoGroup
	for i, word := range words {
		id, numberErr := strconv.Atoi(word)
		old, known := p.base.Looks[model.GroupID(id)]
		var err error
		switch {
		case word == "new":
		case word == "collapsed":
			look.Collapsed = true
		case numberErr != nil || i > 0:
			look.Color, err = model.ParseColor(word)
		case !known:
			err = fmt.Errorf("%d is not a group in this file; leave the number out to make a new one", id)
		default:
			p.group = model.GroupID(id)
			look.Title = rename(old.Title, title)
			look.Color = old.Color
			err = p.checkUnique("group", id)
		}
		if err != nil {
			return err
		}
	}
	if p.group == model.NoGroup {
		p.group = p.wish.NewGroup(look)
	}
	p.wish.Looks[p.group] = look
	return nil
}

func (p *parser) readTab(content string, indent int) error {
	first, rest := cutWord(content)
	pinned := first == "pin" && rest != ""
	if pinned {
		content = rest
		first, rest = cutWord(rest)
	}
	var slot plan.Slot
	switch id, notNumber := strconv.Atoi(strings.TrimSuffix(first, ":")); {
	case notNumber == nil:
		if err := p.checkUnique("tab", id); err != nil {
			return err
		}
		var known bool
		if slot, known = p.unused[model.TabID(id)]; !known {
			return fmt.Errorf("%d is not a tab in this file", id)
		}
		delete(p.unused, slot.Tab)
	case p.readPage == nil:
		return fmt.Errorf("%.40q is not window, group, pin or a tab's number", first)
	default:
		slot, rest = p.wish.NewTab(plan.Page{}), content
	}
	if p.readPage != nil {
		if err := p.readPage(slot.Tab, rest); err != nil {
			return err
		}
	}
	if indent <= p.groupIndent {
		p.group = model.NoGroup
	}
	if pinned && p.group != model.NoGroup {
		return errors.New("a pinned tab cannot be in a group")
	}
	slot.Group = p.group
	slot.Pinned = pinned
	p.strip.Slots = append(p.strip.Slots, slot)
	return nil
}

// cutWord cuts a text after its first word.
func cutWord(text string) (word, rest string) {
	word = strings.Fields(text)[0]
	return word, strings.TrimSpace(text[len(word):])
}
