package topics_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/cmd/demo/week"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/topics"
)

// checkLaws checks what must hold for any tabs at every grain.
func checkLaws(t *testing.T, tabs []topics.Tab, groups []string) {
	t.Helper()
	analysis := topics.Analyze(tabs, groups)
	again := topics.Analyze(tabs, groups)
	for grain := topics.Coarsest - 1; grain <= topics.Finest+1; grain++ {
		proposals := analysis.Propose(grain)
		if !reflect.DeepEqual(proposals, again.Propose(grain)) {
			t.Fatalf("grain %d: the same tabs gave two answers", grain)
		}
		checkTitles(t, proposals, groups)
		var members []topics.Member
		for i, p := range proposals {
			if len(p.Members) < 2-min(p.Into, 1) || i > 0 && len(p.Members) > len(proposals[i-1].Members) {
				t.Fatalf("grain %d: wrong sizes in %s", grain, describe(proposals))
			}
			members = append(members, p.Members...)
		}
		checkMembers(t, members, tabs)
	}
	for group := -1; group <= len(groups)+1; group++ {
		checkMembers(t, analysis.Belonging(group), tabs)
	}
	for _, some := range [][]int{nil, {0}, {1, 1, 2}, {-1, len(tabs)}} {
		checkText(t, analysis.Name(some), 24)
		if group := analysis.LikeliestGroup(some); group < 0 || group > len(groups) {
			t.Fatalf("LikeliestGroup(%v) = %d", some, group)
		}
	}
}

func checkTitles(t *testing.T, proposals []topics.Proposal, groups []string) {
	t.Helper()
	taken := map[string]bool{}
	for _, title := range groups {
		taken[model.Fold(title)] = true
	}
	added := map[int]bool{}
	for _, p := range proposals {
		if p.Into != 0 {
			if added[p.Into] || p.Title != groups[p.Into-1] {
				t.Fatalf("a wrong addition in %s", describe(proposals))
			}
			added[p.Into] = true
			continue
		}
		checkText(t, p.Title, 24)
		if taken[model.Fold(p.Title)] {
			t.Fatalf("%q is taken: %s beside %q", p.Title, describe(proposals), groups)
		}
		taken[model.Fold(p.Title)] = true
	}
}

func checkMembers(t *testing.T, members []topics.Member, tabs []topics.Tab) {
	t.Helper()
	seen := map[int]bool{}
	for _, member := range members {
		if seen[member.Tab] || tabs[member.Tab].Group != 0 || model.Blank(tabs[member.Tab].URL) {
			t.Fatalf("tab %d is proposed twice, is grouped or is blank", member.Tab)
		}
		seen[member.Tab] = true
		checkText(t, member.Why, 70)
	}
}

func checkText(t *testing.T, text string, longest int) {
	t.Helper()
	unsafe := !utf8.ValidString(text) || strings.ContainsFunc(text, model.Unsafe) || strings.Contains(text, "hunter2")
	if text == "" || unsafe || utf8.RuneCountInString(text) > longest {
		t.Fatalf("%q is not fit to show", text)
	}
}

func TestLawsOnRandomBrowsers(t *testing.T) {
	pool, _ := week.ForTopics(time.Unix(1e9, 0))
	scraps := []string{
		"", " - ", "|", "｜", "\x1b[2J", "\xff", "\u0301\u0301", "引っ", "C++", "AB-1", "%zz", "\u202e", "New",
	}
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		scrap := func() string { return scraps[random.IntN(len(scraps))] }
		groups := []string{"kitchen", "", "Rüst", "Kitchen"}[:random.IntN(5)]
		tabs := make([]topics.Tab, random.IntN(80))
		for i := range tabs {
			tab := pool[random.IntN(len(pool))]
			tab.Opener = random.IntN(2*len(tabs)) - 1
			switch random.IntN(8) {
			case 0:
				tab.Group = random.IntN(len(groups)+3) - 1
			case 1:
				tab.URL = ""
			case 2:
				tab.Title = scrap() + scrap() + scrap()
				tab.URL += scrap()
				tab.Text = scrap()
			}
			tabs[i] = tab
		}
		checkLaws(t, tabs, groups)
	}
}

func TestLawsOnHostileTabs(t *testing.T) {
	const address = "https://a.example/"
	const secret = "https://ann:hunter2@a.example/x"
	for name, tab := range map[string]topics.Tab{
		"empty":       {},
		"long word":   {Title: strings.Repeat("a", 4096), URL: address},
		"long title":  {Title: strings.Repeat("kyoto - é ", 410), URL: address},
		"long kanji":  {Title: strings.Repeat("東京都", 1365), URL: address},
		"data":        {Title: "x", URL: "data:text/html," + strings.Repeat("ab ", 700_000)},
		"long path":   {URL: address + strings.Repeat("AB-1/", 400_000), Text: strings.Repeat("bee. ", 400_000)},
		"password":    {Title: secret, URL: secret},
		"escape":      {Title: "\x1b]0;x\a", URL: "https://\x1b[2J.example/%1b%5b/%ff/issues/1"},
		"only a host": {URL: "http://127.0.0.1:8080"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, n := range []int{0, 1, 2, 20} {
				checkLaws(t, slices.Repeat([]topics.Tab{tab}, n), []string{tab.Title})
				checkLaws(t, slices.Repeat([]topics.Tab{tab}, n), nil)
			}
		})
	}
}

func TestAThousandCopiesAreOneGroup(t *testing.T) {
	tabs := slices.Repeat(browser("Kyoto ryokan")[:1], 1000)
	proposals := topics.Analyze(tabs, nil).Propose(0)
	if len(proposals) != 1 || len(proposals[0].Members) != len(tabs) {
		t.Fatalf("proposed %.200s", describe(proposals))
	}
}
