package prompt

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/query"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
	"github.com/tabtiller/tabtiller/ui/internal/state"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

type filter struct {
	Prompt
	completions
	// What esc goes back to.
	before string
	cursor tree.Key
}

// Filter opens the prompt that filters the tree as one types.
func Filter(app *state.App) {
	p := &filter{before: app.Tree.Filter(), Prompt: Prompt{
		App: app, Label: "/", Verb: "keep", Hint: `words  "a phrase"  !not  a|b  text:  site:  group:  window:  older:3d  is:`,
	}}
	if r := app.Tree.Row(); r != nil {
		p.cursor = r.Key()
	}
	p.SetSelected(p.before)
	app.Push(p)
}

func (p *filter) Do(action keymap.Action) {
	t := p.App.Tree
	switch action {
	case "back":
		_ = t.SetFilter(p.before) // It was accepted before.
		t.GoTo(p.cursor)
		p.App.Close(p)
	case "accept":
		// What was only half typed is a mistake now.
		_, p.Problem = query.Parse(p.Text())
		if p.Problem == nil {
			p.App.Close(p)
		}
	case "next":
		t.Step(1)
	case "previous":
		t.Step(-1)
	case "complete":
		if !p.cycling() {
			p.offer(p.Text(), p.terms())
		}
		p.Set(p.cycle(p.Text(), 1))
		p.apply()
	}
}

func (p *filter) Type(msg tea.Msg) {
	if p.Field.Type(msg) {
		p.completions = completions{}
		p.apply()
	}
}

func (p *filter) apply() {
	p.Problem = p.App.Tree.SetFilter(query.SoFar(p.Text()))
	if p.Problem == nil {
		p.App.Tree.FirstTab()
	}
}

// terms lists what the last word could become.
func (p *filter) terms() (terms []string) {
	word, not := strings.CutPrefix(p.Text()[lastWord(p.Text()):], "!")
	name, _, hasField := strings.Cut(word, ":")
	values := query.Fields
	if hasField {
		values = p.values(name)
	}
	for _, value := range values {
		term := value + ":"
		if hasField {
			term = name + ":" + value
		}
		if !strings.HasPrefix(model.Fold(term), model.Fold(word)) || value == "" {
			continue
		}
		if strings.Contains(value, " ") {
			term = name + `:"` + value + `"`
		}
		if not {
			term = "!" + term
		}
		terms = append(terms, term)
	}
	return terms
}

func (p *filter) values(name string) (values []string) {
	switch name {
	case "is":
		return query.States
	case "older", "newer":
		return []string{"1h", "1d", "3d", "1w", "4w"}
	}
	for _, b := range p.App.Mirror.State.Browsers {
		for tab := range b.Tabs() {
			switch g := b.Groups[tab.GroupID]; {
			case name == "site":
				values = append(values, model.DisplayHost(model.Host(tab.Text().Inner)))
			case name == "group" && g != nil:
				values = append(values, model.Clean(g.Title))
			case name == "window" && tab.Active:
				values = append(values, b.WindowLabel(tab.WindowID))
			case name == "session":
				values = append(values, model.Clean(b.Notes.Claims[tab.ID].Session))
			}
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func (p *filter) Draw(f *paint.Frame) {
	keys := p.App.Keys
	count := model.Count(p.App.Tree.ShownCount(), "tab")
	p.draw(f, count, keys.Hint("complete", "complete"), keys.Hint("cursor", "next", "previous"))
	p.list(f)
}
