package week

import (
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
