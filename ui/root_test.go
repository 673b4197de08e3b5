package ui

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/mirror"
)

// sample makes a seeded browser of six windows, with a third of its tabs in groups.
func sample(tabs int) *model.State {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("report guide invoice Kyoto release notes 日本語 café search terminal index 🍜 pull request weather keyboard desk")
	word := func() string { return words[random.IntN(len(words))] }
	b := &model.Browser{ID: "b", Run: "r", Name: "Chromium", LastFocused: 1}
	for i := range tabs {
		if i*6/tabs == len(b.Windows) {
			b.Windows = append(b.Windows, &model.Window{ID: model.WindowID(len(b.Windows) + 1), Type: "normal"})
		}
		w := b.Windows[len(b.Windows)-1]
		tab := &model.Tab{
			ID: model.TabID(i + 1), WindowID: w.ID, GroupID: model.NoGroup, Active: len(w.Tabs) == 0, Status: "complete",
			Title:        fmt.Sprintf("%s %s %s %s %d", word(), word(), word(), word(), i+1),
			URL:          fmt.Sprintf("https://site%d.example.com/articles/%x?ref=%d", random.IntN(200), random.Uint64(), i),
			LastAccessed: float64(time.Now().UnixMilli() - random.Int64N(1e9)),
		}
		if run := len(w.Tabs) / 8; run%3 == 1 {
			tab.GroupID = model.GroupID(int(w.ID)*10000 + run)
			b.SetGroup(&model.Group{ID: tab.GroupID, WindowID: w.ID, Look: model.Look{Title: word(), Color: model.Colors[run%9]}})
		}
		w.Tabs = append(w.Tabs, tab)
	}
	return &model.State{Browsers: []*model.Browser{b}}
}

// shown returns a root that shows a state. Its client reaches no hub.
func shown(state *model.State) *root {
	client := bridge.New(bridge.Options{Paths: settings.Under(os.DevNull), NoStart: true})
	r := newRoot(context.Background(), Options{Keys: keymap.Default(), Client: client}, colorprofile.TrueColor)
	r.cols, r.rows = 120, 40
	r.apply(bridge.Update{State: state})
	return r
}

func (r *root) apply(update bridge.Update) string {
	r.app.ApplyBatch(mirror.Read(update, nil))
	r.Update(nil)
	return r.View().Content
}

// press types keys, with ⎋ for esc, ⇥ for tab and ⌫ for backspace, and draws after each.
func (r *root) press(keys string) (screen string) {
	for _, code := range keys {
		key := tea.KeyPressMsg{Code: code, Text: string(code)}
		switch code {
		case '⎋':
			key = tea.KeyPressMsg{Code: tea.KeyEscape}
		case '⇥':
			key = tea.KeyPressMsg{Code: tea.KeyTab}
		case '⌫':
			key = tea.KeyPressMsg{Code: tea.KeyBackspace}
		}
		r.Update(key)
		screen = r.View().Content
	}
	return screen
}

func event(name string, args ...any) model.Event {
	e := model.NewEvent(name, args...)
	e.Browser = "b"
	return e
}

func TestEveryActionOnTheTreeIsInTheHelp(t *testing.T) {
	r := shown(sample(60))
	for _, b := range keymap.Default().Bindings {
		// The help lists the actions that have a handler.
		if help := ansi.Strip(r.press("?" + string(b.Action))); b.Modes&keymap.Browse != 0 && !strings.Contains(help, b.Help) {
			t.Errorf("%s has no handler", b.Action)
		}
		r.press("⎋")
	}
}

func TestUnsettledStateIsNotDrawn(t *testing.T) {
	r := shown(sample(60))
	rows := func() int { return r.app.Tree.Version }
	before := rows()
	r.apply(bridge.Update{Events: []model.Event{event(model.TabUpdated, 2, map[string]any{"title": "x"}, model.Tab{Title: "renamed"})}})
	screen := r.apply(bridge.Update{Events: []model.Event{event(model.TabDetached, 2, struct{}{})}})
	if rows() != before || !strings.Contains(screen, "renamed") {
		t.Errorf("the rows were rebuilt for a title, or for a tab between windows:\n%s", screen)
	}
	screen = r.apply(bridge.Update{Events: []model.Event{event(model.TabAttached, 2, map[string]int{"newWindowId": 2})}})
	if strings.Index(screen, "renamed") < strings.Index(screen, "Window 2") {
		t.Errorf("the tab did not arrive:\n%s", screen)
	}
}

func TestRestartedBrowserInheritsNoMarks(t *testing.T) {
	r := shown(sample(60))
	r.press("V")
	if !strings.Contains(r.apply(bridge.Update{State: sample(60)}), "60 marked") {
		t.Error("a new snapshot lost the marks")
	}
	restarted := sample(60)
	restarted.Browsers[0].Run = "next"
	if strings.Contains(r.apply(bridge.Update{State: restarted}), "marked") {
		t.Error("the marks went to a stranger's tabs")
	}
}

// Local keys in any order, at any size, must draw a frame that fits.
func TestRandomLocalKeys(t *testing.T) {
	random, keys := rand.New(rand.NewPCG(3, 4)), []rune("jjjkkgG[]hl-+ vV/f?mmMtrcWsoeei⇥⇥1⌫⎋⎋⎋⎋")
	r := shown(sample(120))
	acted := event(model.Acted, intent.Outcome{Label: "Moved 9 tabs", Calls: make([]intent.Call, 9)})
	asks := model.Notes{Adoptions: []model.Adoption{{ID: "1", Steps: []string{"one", "two"}}}, Prompts: []model.SitePrompt{{ID: "2"}}}
	for i := range 3000 {
		if i%50 == 0 {
			notes := []model.Notes{{}, asks}[random.IntN(2)]
			r.apply(bridge.Update{Events: []model.Event{acted, event(model.NotesChanged, notes)}})
		}
		r.cols, r.rows = 20+random.IntN(140), 6+random.IntN(30)
		key := keys[random.IntN(len(keys))]
		if mode := r.app.Mode().Keys(); mode == keymap.Tidy || mode == keymap.Color || mode == keymap.Events && key == 'c' {
			key = '⎋' // Their other keys send something.
		}
		lines := strings.Split(r.press(string(key)), "\n")
		for _, line := range lines {
			if width := ansi.StringWidth(line); len(lines) != r.rows || width != r.cols && width != 0 {
				t.Fatalf("after %c at %dx%d:\n%s", key, r.cols, r.rows, ansi.Strip(strings.Join(lines, "\n")))
			}
		}
	}
}

func TestEventsPaneIsBoundedAndShowsLosses(t *testing.T) {
	r := shown(sample(1000))
	r.press("e")
	heap := func(events int) uint64 {
		for batch := range events / 500 {
			var update bridge.Update
			for i := range 500 {
				title := fmt.Sprint("title ", batch)
				update.Events = append(update.Events, event(model.TabUpdated, i+1, model.Change{Title: &title}, model.Tab{Title: title}))
			}
			r.apply(update)
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	if before, after := heap(6000), heap(18000); after > before+1<<20 {
		t.Errorf("the heap grew from %d to %d bytes", before, after)
	}
	r.apply(bridge.Update{State: sample(1000), Lost: 77})
	if screen := r.press("⇥ "); !strings.Contains(screen, "77 events came too fast") {
		t.Errorf("the loss is not shown:\n%s", screen)
	}
}

func TestKeysTypedAheadAnswerNoRequest(t *testing.T) {
	r := shown(sample(60))
	notes := model.Notes{Adoptions: []model.Adoption{{ID: "1", Session: "robot"}}, Prompts: []model.SitePrompt{{ID: "2", Session: "robot"}}}
	r.apply(bridge.Update{Events: []model.Event{event(model.NotesChanged, notes)}})
	for _, key := range "a!w" {
		if screen := r.press("⎋" + string(key)); !strings.Contains(screen, "A request came just now") || r.app.Mode().Keys() != keymap.Browse {
			t.Errorf("%c was taken for an answer:\n%s", key, screen)
		}
	}
}
