package week

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model/topics"
)

// ForTopics returns the tabs as topics.Analyze takes them, and their labels.
// Their times count back from now, and are unknown if now is zero.
func ForTopics(now time.Time) (tabs []topics.Tab, labels []string) {
	for _, t := range Tabs() {
		tab := topics.Tab{Title: t.Title, URL: t.URL(), Text: t.Text, Opener: t.Opener, Window: t.Window}
		if !now.IsZero() {
			tab.Opened = now.Add(-time.Duration(t.Minutes) * time.Minute)
		}
		tabs = append(tabs, tab)
		labels = append(labels, t.Label)
	}
	return tabs, labels
}

// Many returns n tabs from copies of the week's browser. Each copy respells half of
// the words in its own way, so that the vocabulary grows. Each text is at least textSize bytes.
func Many(n, textSize int) []topics.Tab {
	base, _ := ForTopics(time.Unix(1e9, 0))
	random := rand.New(rand.NewPCG(1, 1))
	tabs := make([]topics.Tab, n)
	for i := range tabs {
		round := i / len(base)
		respell := func(text string) string {
			fields := strings.Fields(text)
			for n, word := range fields {
				if len(word) > 4 && (int(word[1])+round)%2 == 0 {
					fields[n] = string(rune('a'+round%26)) + string(rune('a'+round/26)) + word
				}
			}
			return strings.Join(fields, " ")
		}
		tab := base[i%len(base)]
		for len(tab.Text) < textSize {
			sentence := base[random.IntN(len(base))].Text
			tab.Text += fmt.Sprintf(" %d %s", i, sentence)
		}
		tab.Title = respell(tab.Title)
		tab.Text = respell(tab.Text)
		tab.Window += 4 * round
		tab.Opened = tab.Opened.AddDate(0, 0, 7*round)
		tab.Used = tab.Opened.Add(time.Duration(random.IntN(60)) * time.Minute)
		if tab.Opener != 0 {
			tab.Opener += round * len(base)
		}
		tabs[i] = tab
	}
	return tabs
}
