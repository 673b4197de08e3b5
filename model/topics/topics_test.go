package topics_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/model/topics"
)

// browser makes a tab of each title, each on a site and in a window of its own, followed by some strays.
func browser(titles ...string) []topics.Tab {
	strays := []string{"Voynich manuscript", "Bin collection days", "Octopus opens jar", "Fountain pens"}
	var tabs []topics.Tab
	for i, title := range slices.Concat(titles, strays) {
		tabs = append(tabs, topics.Tab{Title: title, URL: fmt.Sprintf("https://site%d.example/", i), Window: i})
	}
	return tabs
}

func indexes(members []topics.Member) []int {
	var tabs []int
	for _, member := range members {
		tabs = append(tabs, member.Tab)
	}
	return tabs
}

// describe writes proposals as "Title[0 1] +Existing[2]".
func describe(proposals []topics.Proposal) string {
	var parts []string
	for _, p := range proposals {
		parts = append(parts, fmt.Sprint(strings.Repeat("+", min(p.Into, 1)), p.Title, indexes(p.Members)))
	}
	return strings.Join(parts, " ")
}

func expect(t *testing.T, tabs []topics.Tab, groups []string, want string) []topics.Proposal {
	t.Helper()
	proposals := topics.Analyze(tabs, groups).Propose(0)
	if got := describe(proposals); got != want {
		t.Fatalf("proposed %q, want %q", got, want)
	}
	return proposals
}

func TestGroupsAndNamesByTitle(t *testing.T) {
	for want, titles := range map[string][]string{
		"Kyoto[0 1 2]":        {"Kyoto ryokan", "The best temples of Kyoto", "kyoto buses"},
		"Japan[0 1 2]":        {"Tokyo", "Osaka castle", "Hokkaido"},
		"Crème brûlée[0 1 2]": {"Crème brûlée", "Easy creme brulee", "Crème brûlée for two"},
		"New York[0 1 2]":     {"New York subway", "A weekend in New York", "Moving to New York"},
		"iPhone[0 1 2]":       {"iPhone repair", "Buying an iPhone", "iphone backup"},
		"確定申告[0 1 2]":         {"確定申告の書き方", "はじめての確定申告", "確定申告と医療費"},
		"机器学习[0 1 2]":         {"机器学习入门", "什么是机器学习", "机器学习算法"},
	} {
		t.Run(want, func(t *testing.T) { expect(t, browser(titles...), nil, want) })
	}
}

func TestReasons(t *testing.T) {
	tabs := browser("Kyoto ryokan", "A ryokan in Kyoto", "Kyoto ryokan prices", "Tawaraya")
	tabs[3].Opener = 1
	members := expect(t, tabs, nil, "Kyoto ryokan[0 1 2 3]")[0].Members
	if got := members[0].Why; got != "shares “kyoto”, “ryokan”" {
		t.Errorf("by words: %s", got)
	}
	if got := members[3].Why; got != "opened from “Kyoto ryokan”" {
		t.Errorf("by opener: %s", got)
	}
}

func TestRepositoriesOnOneHostStayApart(t *testing.T) {
	tabs := browser("Crash", "Typo", "Leak", "Flicker", "Hang", "Drift")
	for i, repository := range []string{"ann/quill", "ann/quill", "ann/quill", "bo/anvil", "bo/anvil", "bo/anvil"} {
		tabs[i].URL = fmt.Sprintf("https://github.com/%s/issues/%d", repository, i)
	}
	proposals := expect(t, tabs, nil, "quill[0 1 2] anvil[3 4 5]")
	if got := proposals[0].Members[0].Why; got != "same repository" {
		t.Errorf("why = %s", got)
	}
}

func TestTicketKeysJoinSites(t *testing.T) {
	tabs := browser("[ZED-41] Crash", "ZED-41: guard", "Notes on ZED-41")
	proposals := expect(t, tabs, nil, "ZED-41[0 1 2]")
	if got := proposals[0].Members[0].Why; got != "shares “ZED-41”" {
		t.Errorf("why = %s", got)
	}
}

func TestTextCountsButNotASitesBoilerplate(t *testing.T) {
	const menu = "Gazette subscriptions newsletters podcasts crosswords obituaries horoscopes "
	tabs := browser("Hives", "Swarms", "Nectar", "Ferries", "Volcanoes", "Operas")
	for i, text := range []string{"Beekeeping", "Urban beekeeping", "Beekeeping again", "Late", "Ash", "Aria"} {
		tabs[i].Text = text
		if i >= 3 {
			tabs[i].URL = "https://medium.com/"
			tabs[i].Text = menu + text + ". Cookies enable personalised adverts."
		}
	}
	expect(t, tabs, nil, "Beekeeping[0 1 2]")
}

func TestBrowserPagesStayLoose(t *testing.T) {
	tabs := browser()
	for _, address := range []string{"", "about:blank", "chrome://newtab/", "chrome://settings/", "data:,x"} {
		tab := topics.Tab{Title: "Kyoto", URL: address, Opener: 1, Opened: time.Unix(1, 0)}
		tabs = append(tabs, tab, tab, tab)
	}
	expect(t, tabs, nil, "")
}

func TestExistingGroups(t *testing.T) {
	tabs := browser("Kyoto ryokan", "Kyoto temples", "Kyoto buses", "Sourdough starter", "Sourdough loaf")
	tabs[0].Group = 2
	tabs[1].Group = 2
	tabs[5].Group = 1
	groups := []string{"SOURDÖUGH", "Spring"}
	expect(t, tabs, groups, "+SOURDÖUGH[3 4] +Spring[2]")
	analysis := topics.Analyze(tabs, groups)
	if got := indexes(analysis.Belonging(2)); !slices.Equal(got, []int{2}) {
		t.Errorf("Belonging(2) = %v", got)
	}
	for tab, want := range map[int]int{0: 0, 2: 2, 3: 1, 7: 0, 99: 0} {
		if got := analysis.LikeliestGroup([]int{tab}); got != want {
			t.Errorf("LikeliestGroup(%d) = %d, want %d", tab, got, want)
		}
	}
}

func TestNameOfOneTab(t *testing.T) {
	tabs := browser("Kyoto ryokan", "Kyoto temples", "Kyoto buses", "How to choose a standing desk | Site3", "")
	analysis := topics.Analyze(tabs, nil)
	for tab, want := range map[int]string{1: "Kyoto", 3: "Standing desk", 4: "Site4", -1: "Tabs"} {
		if got := analysis.Name([]int{tab}); got != want {
			t.Errorf("Name(%d) = %q, want %q", tab, got, want)
		}
	}
}

func TestWhatEverySiteSaysJoinsNothing(t *testing.T) {
	tabs := browser("Parcel tracking", "Chess openings", "Tide tables", "Lo-fi radio", "Kyoto temples", "Kyoto bus map")
	tabs[0].Text = "Verifying you are human, powered by Shieldwall gateway."
	tabs[1].Text = tabs[0].Text
	tabs[2].Text = "We use cookies to personalise advertising and analyse traffic."
	tabs[3].Text = "This site uses cookies to analyse traffic and personalise advertising."
	if proposals := topics.Analyze(tabs, nil).Propose(0); len(proposals) != 1 {
		t.Errorf("proposed %s", describe(proposals))
	}
}

func TestOpenersThatTheBrowserBeliesDoNotCount(t *testing.T) {
	tabs := browser("Kyoto temples", "Postgres vacuum tuning", "Parcel tracking", "Sourdough starter", "Ryokan in Kyoto",
		"Postgres partial indexes", "Chess openings", "Kyoto bus map", "Sourdough crumb", "Locks in Postgres",
		"Sourdough hydration table", "Shaping a sourdough boule")[:12]
	for i := range tabs {
		tabs[i].Opener = i
	}
	tabs[10].Group, tabs[11].Group = 1, 1
	expect(t, tabs, []string{"Bread"}, "Kyoto[0 4 7] Postgres[1 5 9] +Bread[3 8]")
}

func TestTripsToTwoCountriesStayApart(t *testing.T) {
	tabs := browser("Flights to Osaka", "Kyoto hotels for a short trip", "Kyoto travel itinerary",
		"Flights to Lisbon", "Lisbon hotels for a short trip", "Sintra travel itinerary", "Porto travel guide")
	tabs[0].Group, tabs[1].Group = 1, 1
	for _, p := range topics.Analyze(tabs, []string{"Holiday"}).Propose(0) {
		if members := indexes(p.Members); (members[0] < 3) != (members[len(members)-1] < 3) || p.Into != 0 && members[0] >= 3 {
			t.Errorf("%s is to get %v", p.Title, members)
		}
	}
}
