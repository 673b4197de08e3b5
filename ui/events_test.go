package ui_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
)

// says waits for a line that has all these texts.
func (u *user) says(texts ...string) {
	u.t.Helper()
	u.Until("a line with "+strings.Join(texts, " and "), func(screen string) bool {
		for line := range strings.Lines(screen) {
			all := true
			for _, text := range texts {
				all = all && strings.Contains(line, text)
			}
			if all {
				return true
			}
		}
		return false
	})
}

func TestEventsSayWhy(t *testing.T) {
	browsertest.Shared(t).Handle("moved", http.RedirectHandler("/target", http.StatusFound).ServeHTTP)
	u := start(t, "a feed c")
	u.Resize(200, 50)
	u.Sees("Events")
	feed := u.w.ID(t, "feed")
	for _, page := range []string{"1", "2", "3"} {
		u.w.Run(t, "eval", feed, "history.pushState(0, '', '?sort=new&page="+page+"')")
		u.says("in-page  feed", "page="+page, "pushState")
	}
	u.says("in-page  feed &page=2 → &page=3", "×3")
	u.keys(".").says("reload   a", "tabtiller")
	u.Sees("loaded   a")
	u.Lacks("loaded   feed")
	u.Lacks("url      ")
	u.w.Chrome(t, nil, "await chrome.tabs.update(%s, {url: %s})", u.w.ID(t, "c"), u.w.Address("moved"))
	u.says("redirect c /c → /target", "the server")

	const long = "document.title = 'All that the people you follow have written "
	u.w.Run(t, "eval", feed, long+"(2) today'")
	u.w.Run(t, "eval", feed, long+"(3) today'")
	u.says("title    All that", "(2) → (3)")

	client := u.w.NewClient()
	defer client.Close()
	agent := client.NewAgent(wire.Agent{ID: "agent-1", Session: "robot", Sites: []string{"localhost"}})
	defer agent.Close()
	_, err := agent.Act(t.Context(), wire.Act{Verb: wire.OpenTab, URL: u.w.Address("errand")})
	browsertest.Must(t, err)
	u.says("action   ", "agent robot")
	_, err = agent.Act(t.Context(), wire.Act{Verb: wire.FinishWork})
	browsertest.Must(t, err)

	for range 12 {
		u.w.Run(t, "eval", feed, "history.replaceState(0, '', '?at=' + performance.now())")
	}
	u.says("in-page", "×15")
	u.keys("tab n").Sees("Noisiest tabs")
	u.says("›", "All that", "15 in-page, 2 title")
	u.keys("enter").Sees("the cursor's tab")
	u.Lacks("redirect")
}

func TestCursorGoesToTheAdoptedTab(t *testing.T) {
	u := start(t, "a b c")
	u.keys("A").Sees("Waiting for a tab")
	u.w.Chrome(t, nil, "const [{id}] = await chrome.tabGroups.query({}); await chrome.tabs.group({groupId: id, tabIds: %s})", u.w.ID(t, "b"))
	u.Sees("Adopted “b” into main · R releases it")
	u.at("b")
	u.keys("R").Sees("Released")
	u.is("a b c")
}
