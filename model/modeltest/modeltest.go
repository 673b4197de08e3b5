// Package modeltest generates browsers of any size for tests and benchmarks.
package modeltest

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
)

// Shape says how many of each thing a generated browser has.
type Shape struct{ Tabs, Windows, Groups int }

// Generate returns a browser with varied pages: short and long URLs, accents,
// CJK and emoji, duplicates, and ages up to a month. A seed always gives the same.
func Generate(seed uint64, shape Shape) *model.Browser {
	random := rand.New(rand.NewPCG(seed, 0))
	words := strings.Fields(`report invoice design review release notes guide kernel garden recipe travel budget
		issue thread archive Résumé naïve Übersicht 東京 天気予報 회의록 обзор 🚀 📚 ✨ API Pull Request How To Weekly`)
	hosts := strings.Fields(`mail.example.com docs.example.com code.example.org www.news.example shop.example.co.uk
		wiki.example.net video.example`)
	phrase := func(n int, between string) string {
		picked := make([]string, n)
		for i := range picked {
			picked[i] = words[random.IntN(len(words))]
		}
		return strings.Join(picked, between)
	}
	b := &model.Browser{ID: "generated", Run: "run", Name: "Generated", LastFocused: 5000}
	windows := make([]*model.Window, shape.Windows)
	for i := range windows {
		windows[i] = &model.Window{ID: model.WindowID(5000 + i), Type: "normal", Focused: i == 0}
	}
	var tabs []*model.Tab
	for i := range shape.Tabs {
		w := windows[i*shape.Windows/shape.Tabs]
		title := fmt.Sprintf("%s %d", phrase(2+random.IntN(7), " "), i)
		host := hosts[random.IntN(len(hosts))]
		path := url.PathEscape(phrase(1+random.IntN(3), "-"))
		t := &model.Tab{
			ID: model.TabID(1_000_000_000 + i), WindowID: w.ID, GroupID: model.NoGroup,
			Title: title, URL: fmt.Sprintf("https://%s/%d/%s", host, i, path),
			Status: "complete", AutoDiscardable: true, Active: len(w.Tabs) == 0, Pinned: len(w.Tabs) == 0,
			LastAccessed: float64(time.Now().Add(-time.Duration(1+random.IntN(720)) * time.Hour).UnixMilli()),
		}
		switch {
		case random.IntN(40) == 0:
			t.URL += "?state=" + strings.Repeat("0123456789abcdef", 10+random.IntN(40))
		case i%20 == 13:
			twin := tabs[random.IntN(i)]
			t.URL = twin.URL
			t.Title = twin.Title
		}
		// Each stretch of the strip ends in a group.
		if stretch := shape.Tabs / max(shape.Groups, 1); shape.Groups > 0 && i%stretch >= stretch/2 && !t.Pinned {
			t.GroupID = tabs[i-1].GroupID
			if t.GroupID == model.NoGroup {
				t.GroupID = model.GroupID(len(b.Groups) + 100)
				look := model.Look{Title: fmt.Sprint(phrase(1, ""), " ", t.GroupID), Color: model.Colors[random.IntN(9)]}
				b.SetGroup(&model.Group{ID: t.GroupID, WindowID: w.ID, Look: look})
			}
		}
		w.Tabs = append(w.Tabs, t)
		tabs = append(tabs, t)
	}
	b.SetWindows(windows)
	return b
}
