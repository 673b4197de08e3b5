package bench

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/cmd/demo/week"
	"github.com/tabtiller/tabtiller/model/topics"
	"github.com/tabtiller/tabtiller/model/topics/topicstest"
)

// BenchmarkTopicScores scores the proposed groups for the demo's week, and for
// the file of labelled browsers that TABTILLER_TOPICS names (see topicstest.Read).
func BenchmarkTopicScores(b *testing.B) {
	scoreWeek()
	path := os.Getenv("TABTILLER_TOPICS")
	if path == "" {
		return
	}
	file, err := os.Open(path)
	browsertest.Must(b, err)
	defer file.Close()
	browsers, err := topicstest.Read(file)
	browsertest.Must(b, err)

	shuffled := scoreSources("shuffled", browsers)
	scoreSources("near order", topicstest.InNearOrder(browsers))
	bySite, _ := topicstest.Evaluate(browsers, topicstest.BySite)
	scoreRow("by site", bySite, "")
	mixed, _ := topicstest.Evaluate(topicstest.WithStrays(browsers, 1), topicstest.ByTopic)
	scoreRow("30% strays", mixed, fmt.Sprintf(", strays grouped %.2f", mixed.StraysGrouped))

	target("topics: ARI", fmt.Sprintf("%.3f", shuffled.ARI), "target 0.45", shuffled.ARI >= 0.45)
	target("topics: purity", fmt.Sprintf("%.3f", shuffled.Purity), "target 0.84", shuffled.Purity >= 0.84)
	strays := mixed.StraysGrouped
	target("topics: added strays grouped", fmt.Sprintf("%.3f", strays), "target 0.2 at most", strays <= 0.2)
}

func scoreWeek() {
	timed, labels := week.ForTopics(time.Now())
	untimed, _ := week.ForTopics(time.Time{})
	unread := slices.Clone(untimed)
	for i := range unread {
		unread[i].Text = ""
	}
	report := func(work string, tabs []topics.Tab, method topicstest.Method) {
		groups := method(tabs)
		score := topicstest.Compare(labels, groups)
		count := len(slices.Compact(slices.Sorted(slices.Values(append(groups, 0))))) - 1
		scoreRow("the week, "+work, score, fmt.Sprintf(", strays grouped %.2f, %d groups", score.StraysGrouped, count))
	}
	report("all signals", timed, topicstest.ByTopic)
	report("no times", untimed, topicstest.ByTopic)
	report("no times or text", unread, topicstest.ByTopic)
	report("by site", timed, topicstest.BySite)
}

func scoreSources(order string, browsers []topicstest.Browser) topicstest.Score {
	mean, sources := topicstest.Evaluate(browsers, topicstest.ByTopic)
	scoreRow(order, mean, "")
	for _, source := range sources {
		scoreRow(order+", "+source.Source, source.Score, "")
	}
	return mean
}

func scoreRow(work string, score topicstest.Score, more string) {
	remark := fmt.Sprintf("purity %.3f, grouped %.2f%s", score.Purity, score.Grouped, more)
	row("topics: "+work, fmt.Sprintf("ARI %.3f", score.ARI), remark)
}
