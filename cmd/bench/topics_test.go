package bench

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/cmd/demo/week"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/modeltest"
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

// busyWeeks returns a hub that is fed so many loose tabs like the week's, with their text.
func busyWeeks(b *testing.B, size int) *browsertest.World {
	w := browsertest.New(b, nil).Connected(b, 0)
	browser := modeltest.Generate(browsertest.Seed(b), modeltest.Shape{Tabs: size, Windows: 5})
	pages := week.Many(size, 500)
	texts := map[model.TabID]wire.PageText{}
	for i, t := range slices.Collect(browser.Tabs()) {
		t.Title, t.URL = pages[i].Title, fmt.Sprint(pages[i].URL, "#", i)
		t.Discarded = false
		texts[t.ID] = make(wire.PageText, 1)
		texts[t.ID][0].URL, texts[t.ID][0].Text = t.URL, pages[i].Text
	}
	w.FeedPages(b, browser, wire.Protocol, texts)
	w.Connected(b, 1)
	browsertest.Eventually(b, func() error {
		if r := w.Run(b, "list", "text:the"); r.Err != "" {
			return errors.New(r.Err)
		}
		return nil
	})
	return w
}

// BenchmarkTopics times proposals through each interface.
func BenchmarkTopics(b *testing.B) {
	small, large := busyWeeks(b, 1000), busyWeeks(b, 10_000)
	both := func(want string, args ...any) []times {
		return sample(11, command(b, small, want, args...), command(b, large, want, args...))
	}
	t := both("shares", "suggest")
	target("suggest, 1000 tabs", ms(t[0].median()), "target 30 ms", t[0].median() <= 30*time.Millisecond)
	target("suggest, 10000 tabs", ms(t[1].median()), "target 1 s", t[1].median() <= time.Second)
	mib, _ := usage(b, hubPID(b, large))
	target("hub memory after it", fmt.Sprintf("%.0f MiB", mib), "target 200 MiB", mib <= 200)
	growth("tidy --by-topic", both("tabs.group", "tidy", "--by-topic", "--dry-run"))
	growth("review", both("", "review"))
	for _, w := range []*browsertest.World{small, large} {
		w.Run(b, "layout", "save", "pile")
	}
	growth("suggest --layout", both("shares", "suggest", "--layout", "pile"))
	row("Go client Suggest, 1000 tabs", ms(sample(11, func() time.Duration {
		return timed(func() {
			_, err := small.Client.Suggest(b.Context(), wire.Suggest{})
			browsertest.Must(b, err)
		})
	})[0].median()), "")

	ui := openUI(b, small)
	defer ui.quit()
	ui.Press("g", "5", "j")
	for _, c := range []struct{ keys, shows string }{{"s p", "Groups by topic"}, {"s c", "to close"}, {"t", "New group"}} {
		row("key "+c.keys+", 1000 tabs", ms(sample(11, func() time.Duration {
			defer ui.Lacks(c.shows)
			defer ui.Press("esc")
			keys := strings.Fields(c.keys)
			ui.Press(keys[:len(keys)-1]...)
			return ui.key(keys[len(keys)-1], showing(c.shows))
		})[0].median()), "")
	}
}
