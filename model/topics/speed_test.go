package topics_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/cmd/demo/week"
	"github.com/tabtiller/tabtiller/model/topics"
)

// manyTabs returns n tabs from copies of the week's browser. Each copy respells half of
// the words in its own way, so that the vocabulary grows. Each text is at least textSize bytes.
func manyTabs(n, textSize int) []topics.Tab {
	base, _ := week.ForTopics(time.Unix(1e9, 0))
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

func BenchmarkAnalyzeAndPropose(b *testing.B) {
	for _, textSize := range []int{0, 2000} {
		for _, n := range []int{1000, 10000} {
			b.Run(fmt.Sprintf("tabs=%d/long-text=%t", n, textSize > 0), func(b *testing.B) {
				tabs := manyTabs(n, textSize)
				b.ReportAllocs()
				for b.Loop() {
					if len(topics.Analyze(tabs, nil).Propose(0)) == 0 {
						b.Fatal("nothing was proposed")
					}
				}
			})
		}
	}
}

func BenchmarkAnotherGrain(b *testing.B) {
	analysis := topics.Analyze(manyTabs(1000, 0), nil)
	for b.Loop() {
		analysis.Propose(1)
	}
}
