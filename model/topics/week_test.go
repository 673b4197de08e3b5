package topics_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/cmd/demo/week"
	"github.com/tabtiller/tabtiller/model/topics"
	"github.com/tabtiller/tabtiller/model/topics/topicstest"
)

func TestSortsTheWeek(t *testing.T) {
	now := time.Unix(1e9, 0)
	for name, change := range map[string]func(i int, tab *topics.Tab){
		"all signals":    func(int, *topics.Tab) {},
		"no times":       func(_ int, tab *topics.Tab) { tab.Opened = time.Time{} },
		"opened at once": func(i int, tab *topics.Tab) { tab.Opened = now.Add(time.Duration(i) * time.Second / 5) },
		"no openers":     func(_ int, tab *topics.Tab) { tab.Opener = 0 },
	} {
		t.Run(name, func(t *testing.T) {
			tabs, labels := week.ForTopics(now)
			for i := range tabs {
				change(i, &tabs[i])
			}
			groups := topicstest.ByTopic(tabs)
			score := topicstest.Compare(labels, groups)
			t.Logf("%d groups, %+v", slices.Max(groups), score)
			if score.ARI < 0.88 || score.Purity < 0.97 || score.StraysGrouped > 0.2 || slices.Max(groups) > 15 {
				t.Error("the week is sorted worse than it was")
			}
		})
	}
}

func TestFinerGrainsMakeSmallerGroups(t *testing.T) {
	tabs, _ := week.ForTopics(time.Time{})
	analysis := topics.Analyze(tabs, nil)
	var sizes []float64
	for grain := topics.Coarsest; grain <= topics.Finest; grain++ {
		proposals := analysis.Propose(grain)
		grouped := 0
		for _, p := range proposals {
			grouped += len(p.Members)
		}
		t.Logf("grain %d: %d tabs in %d groups", grain, grouped, len(proposals))
		sizes = append(sizes, float64(grouped)/float64(len(proposals)))
	}
	if sizes[0] <= sizes[3] || sizes[3] <= 1.5*sizes[6] {
		t.Errorf("mean sizes from coarse to fine: %.1f", sizes)
	}
}

func TestAddsToTheWeeksGroups(t *testing.T) {
	tabs, labels := week.ForTopics(time.Time{})
	projects := slices.Compact(slices.Sorted(slices.Values(labels))) // The strays' "" is first.
	random := rand.New(rand.NewPCG(1, 1))
	for i := range tabs {
		if random.IntN(4) == 0 {
			tabs[i].Group = slices.Index(projects, labels[i])
		}
	}
	analysis := topics.Analyze(tabs, make([]string, len(projects)-1))
	var loose, marked, markedRight, offeredRight int
	for group := 1; group < len(projects); group++ {
		for _, member := range analysis.Belonging(group) {
			marked++
			if labels[member.Tab] == projects[group] {
				markedRight++
			}
		}
	}
	for i, tab := range tabs {
		if tab.Group == 0 {
			loose++
			if projects[analysis.LikeliestGroup([]int{i})] == labels[i] {
				offeredRight++
			}
		}
	}
	t.Logf("of %d loose tabs, %d marked (%d rightly) and %d offered rightly", loose, marked, markedRight, offeredRight)
	if markedRight < loose*3/4 || markedRight < marked*9/10 || offeredRight < loose*3/4 {
		t.Error("too few find their group")
	}
}
