package actions

import (
	"context"
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout/formats"
	"github.com/tabtiller/tabtiller/ui/clipboard"
	"github.com/tabtiller/tabtiller/ui/internal/prompt"
	"github.com/tabtiller/tabtiller/ui/internal/state"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

// show shows the cursor's tab or, of a heading's tabs, the one used last.
func (b *Browse) show() {
	part := b.Tree.TabsOf(b.Tree.Row())
	b.focus(part.Browser, slices.MinFunc(part.Tabs, part.Browser.ByRecency), nil)
}

func (b *Browse) focus(browser *model.Browser, tab *model.Tab, onDone func(error)) {
	c := changeIn(browser, intent.Intent{Kind: intent.Focus, Tabs: []model.TabID{tab.ID}})
	c.onDone = onDone
	b.send(c)
}

// toggle turns something on, unless it is on for every selected tab.
func (b *Browse) toggle(on, off intent.Kind, isOn func(*model.Tab) bool) {
	s := b.Tree.Selection()
	if !slices.ContainsFunc(s.Tabs(), func(t *model.Tab) bool { return !isOn(t) }) {
		on = off
	}
	b.apply(change{intents: s.Intents(intent.Intent{Kind: on})})
}

func (b *Browse) pin() {
	b.toggle(intent.Pin, intent.Unpin, func(t *model.Tab) bool { return t.Pinned })
}

func (b *Browse) mute() {
	b.toggle(intent.Mute, intent.Unmute, func(t *model.Tab) bool { return t.MutedInfo.Muted })
}

// largeClose is the most tabs that close without a question.
const largeClose = 10

func (b *Browse) close(s tree.Selection, spares sparesFunc, byMarks bool) {
	b.apply(b.closeChange(s, spares, "close", byMarks))
}

// closeChange is the change that closes tabs, with a question if it deserves one.
func (b *Browse) closeChange(s tree.Selection, spares sparesFunc, verb string, byMarks bool) change {
	c, s := unloadChange(intent.Close, verb, s, spares)
	c.keepMarks = !byMarks
	tabs := s.Tabs()
	for _, part := range s {
		counts := map[model.WindowID]int{}
		for _, tab := range part.Tabs {
			counts[tab.WindowID]++
		}
		for _, w := range part.Browser.Windows {
			if n := counts[w.ID]; n > 0 && n == len(w.Tabs) {
				c.warnings = append(c.warnings, part.Browser.WindowLabel(w.ID))
			}
		}
	}
	if len(c.warnings) > 0 {
		c.warnings = []string{"This closes all of " + strings.Join(c.warnings, ", ") + "."}
	}
	if _, hidden := b.Tree.Marked(); hidden > 0 && byMarks {
		c.warnings = append(c.warnings, "The filter hides "+model.Count(hidden, "marked tab")+".")
	}
	if len(tabs) > largeClose || len(c.warnings) > 0 {
		c.question = question(verb, tabs)
	}
	return c
}

func (b *Browse) open(background bool) {
	browser := b.Mirror.State.Browsers[0]
	in := intent.Intent{Kind: intent.Open, Background: background}
	p := &prompt.Prompt{App: b.App, Label: "Open", Hint: "a URL, or several", Verb: "open"}
	if r := b.Tree.Row(); r != nil {
		browser = r.Browser
		if r.Kind == tree.GroupRow {
			in.Into = ref(r.Group.ID)
			p.Label = "Open in " + r.Label()
		} else if r.Window != nil && r.Window.Normal() {
			in.To = ref(r.Window.ID)
			p.Label = "Open in " + browser.WindowLabel(r.Window.ID)
		}
	}
	if background {
		p.Verb = "open in the background"
	}
	p.Check = func(text string) (err error) {
		in.URLs = strings.Fields(text)
		if len(in.URLs) == 0 {
			return errors.New("type a URL, such as example.com")
		}
		for i := 0; i < len(in.URLs) && err == nil; i++ {
			_, err = model.ParseAddress(in.URLs[i])
		}
		return err
	}
	p.Accept = func(string) {
		c := changeIn(browser, in)
		c.follow = true
		b.apply(c)
	}
	b.Push(p)
}

// selectedAs writes the selected tabs in one of formats.TabFormats, and counts them.
func (b *Browse) selectedAs(format string) (text string, count int) {
	var tabs []formats.Tab
	for _, part := range b.Tree.Selection() {
		for _, tab := range part.Tabs {
			tabs = append(tabs, formats.TabOf(part.Browser, tab))
		}
	}
	return formats.Tabs(tabs, format), len(tabs)
}

// copy uses OSC 52, which also works over SSH, and the system's tool besides.
func (b *Browse) copy(format, noun string) {
	text, count := b.selectedAs(format)
	text = strings.TrimSuffix(text, "\n")
	if count == 1 {
		text = strings.TrimPrefix(text, "- ") // One link is no list.
	}
	b.Send(tea.SetClipboard(text))
	b.Tree.ClearMarks()
	b.StartJob(func(ctx context.Context, _ func(intent.Progress)) state.Callback {
		clipboard.Copy(ctx, text)
		return func() { b.ShowSuccess("Copied " + model.Count(count, noun)) }
	})
}
