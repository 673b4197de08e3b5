package ui

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/model"
)

// These time the UI's own work, from a message to the text of the frame. Bubble
// Tea's drawing and the terminal come on top.

func sizes(b *testing.B, run func(b *testing.B, tabs int)) {
	for _, tabs := range []int{50, 1000, 10000} {
		b.Run(fmt.Sprint(tabs), func(b *testing.B) { run(b, tabs) })
	}
}

func BenchmarkKey(b *testing.B) {
	for _, c := range []struct{ name, before, keys, sees string }{
		{"cursor", "", "jk", "Window 1"},
		{"cursor-with-panes", "ei", "jk", "Preview"},
		{"filter", "/", "report⌫⌫⌫⌫⌫⌫", "Window 1"},
		{"fold", "g", "hl", "Window 1"},
		{"marks", "", "VV", "Window 1"},
		{"range", "vG", "kj", "marked"},
		{"move", "m", "jk", "━▶"},
		{"open-move", "", "m⎋", "Window 1"},
	} {
		b.Run(c.name, func(b *testing.B) {
			sizes(b, func(b *testing.B, tabs int) {
				r := shown(sample(tabs))
				r.press(c.before + c.keys)
				for b.Loop() {
					if screen := r.press(c.keys); !strings.Contains(screen, c.sees) {
						b.Fatalf("the screen lacks %q:\n%s", c.sees, screen)
					}
				}
				b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*utf8.RuneCountInString(c.keys)), "ms/key")
			})
		})
	}
}

func BenchmarkFirstFrame(b *testing.B) {
	sizes(b, func(b *testing.B, tabs int) {
		for b.Loop() {
			b.StopTimer()
			state := sample(tabs)
			b.StartTimer()
			if r := shown(state); r.app.Tree.ShownCount() != tabs {
				b.Fatal("tabs are missing")
			}
		}
	})
}

// BenchmarkEvents takes in the 8 events that come in one batch at 2,000 a second.
func BenchmarkEvents(b *testing.B) {
	for name, next := range map[string]func(i int) model.Event{
		"titles": func(i int) model.Event {
			return event(model.TabUpdated, i+1, map[string]string{"title": "x"}, model.Tab{Title: "changed", URL: "https://example.com/"})
		},
		"moves": func(i int) model.Event { return event(model.TabMoved, 1, map[string]int{"toIndex": i}) },
	} {
		b.Run(name, func(b *testing.B) {
			sizes(b, func(b *testing.B, tabs int) {
				r, update := shown(sample(tabs)), bridge.Update{}
				r.press("ei")
				for i := range 8 {
					update.Events = append(update.Events, next(i))
				}
				for b.Loop() {
					if r.apply(update); !r.app.Mirror.Settled() {
						b.Fatal("the events contradict the mirror")
					}
				}
			})
		})
	}
}
