package projects

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestTopicsAreSuggestedThenMadeAsOneStep(t *testing.T) {
	w := bt.Shared(t).ArrangeTopics(t)
	before := bt.Scene(w.Truth(t), true, true)
	first := w.Run(t, "suggest", "--json").Out
	var groups []struct {
		Title string
		Tabs  []struct {
			ID         int
			URL, Title string
		}
	}
	bt.Must(t, json.Unmarshal([]byte(first), &groups))
	var got []string
	for _, g := range groups {
		got = append(got, fmt.Sprint(g.Title, " ", len(g.Tabs)))
	}
	if want := "Kyoto 4, Postgres 3, Bread 2"; strings.Join(got, ", ") != want || groups[0].Tabs[0].ID == 0 || groups[0].Tabs[0].URL == "" {
		t.Errorf("suggested %v, want %s, in %s", got, want, first)
	}
	if again := w.Run(t, "suggest", "--json").Out; again != first {
		t.Errorf("the same tabs gave %s and then %s", first, again)
	}
	has(t, column(w.Run(t, "suggest", "--group", "bread").Out, 1), "Sourdough starter", "Sourdough crumb")
	has(t, w.Run(t, "tidy", "--by-topic", "--dry-run").Out, "Kyoto")
	w.Is(t, before)

	w.Run(t, "tidy", "--by-topic")
	w.Is(t, bt.TopicsGrouped)
	w.Run(t, "undo")
	w.Is(t, before)
}

func TestAPileIsSortedWithNoBrowser(t *testing.T) {
	w := bt.New(t, nil)
	var pile strings.Builder
	for name, title := range bt.TopicPages() {
		fmt.Fprintf(&pile, "https://%s.example/ | %s\n", name, title)
	}
	file := filepath.Join(t.TempDir(), "pile.txt")
	bt.Must(t, os.WriteFile(file, []byte(pile.String()), 0o600))
	w.Run(t, "layout", "import", file, "--name", "Pile")
	before := w.Run(t, "layout", "show", "Pile").Out
	has(t, column(w.Run(t, "suggest", "--layout", "Pile").Out, 3), "Kyoto, Kyoto, Kyoto, Kyoto", "Postgres, Postgres, Postgres")
	if w.Run(t, "layout", "show", "Pile").Out != before {
		t.Error("suggesting changed the layout")
	}
	w.Run(t, "suggest", "--layout", "Pile", "--save")
	after := w.Run(t, "layout", "export", "Pile", "--format", "markdown").Out
	has(t, after, "# Kyoto", "# Postgres")
	if got, want := strings.Count(after, "https://"), strings.Count(pile.String(), "\n"); got != want {
		t.Errorf("%d of %d tabs are left in %s", got, want, after)
	}
}

// Chrome forgets a tab's opener when the person goes to another tab, and chains tabs that open at once.
func TestTrueOpenersOutliveChromesMemoryAndTheHub(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a b")
	openers := func(want string) {
		t.Helper()
		bt.Eventually(t, func() error {
			state, err := w.Client.State(bt.Context(t))
			bt.Must(t, err)
			var got []string
			for tab := range state.Browsers[0].Tabs() {
				if opener := state.Browsers[0].Tab(tab.Opener); opener != nil && tab.Opened > 0 {
					got = append(got, opener.Title+">"+tab.Title)
				}
			}
			if slices.Sort(got); strings.Join(got, " ") != want {
				return fmt.Errorf("the openers are %q, not %q", got, want)
			}
			return nil
		})
	}
	w.Chrome(t, nil, `await chrome.tabs.create({url: %s, openerTabId: %s})`, w.Address("c"), w.ID(t, "b"))
	w.Run(t, "focus", w.ID(t, "a"))
	w.InPage(t, nil, "a", `new Promise((done) => setTimeout(done, 400)).then(() => void window.open("/d", "_blank", "noopener"))`)
	openers("a>d b>c")
	w.Run(t, "focus", w.ID(t, "b"))
	w.Run(t, "bridge", "stop")
	w.Connected(t, 1).Mirrored(t)
	openers("a>d b>c")
}
