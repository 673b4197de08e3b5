package ui_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
)

// inPage runs a line of JavaScript in a tab's page, past the hub.
func (u *user) inPage(name, js string) {
	u.t.Helper()
	u.w.Chrome(u.t, nil, "await chrome.scripting.executeScript({target: {tabId: %s}, world: 'MAIN', func: () => {"+js+"}})", u.w.ID(u.t, name))
}

func TestEventsPane(t *testing.T) {
	u := start(t, "a inbox c")
	u.keys("e").Sees("Events", "Nothing has happened yet")
	u.inPage("inbox", "document.title = 'Inbox (2)'")
	u.Sees("title    inbox → Inbox (2)")
	u.inPage("inbox", "document.title = 'Inbox (3)'")
	u.Sees("title    Inbox (2) → Inbox (3)", "×2")
	u.keys("t 'Work' enter").Sees("action   Grouped “a” as Work", "╰ tabGroups.update")
	if line := u.Line("├ tabs.group"); !strings.Contains(line, " ms") {
		t.Errorf("a call without its time: %s", line)
	}

	u.keys("tab space").Sees("paused")
	u.w.Chrome(t, nil, "await chrome.tabs.update(%s, {muted: true})", u.w.ID(t, "c"))
	u.Sees("paused · 1 new")
	u.Lacks("muted    c")
	u.keys("space").Sees("following", "muted    c")
	u.keys("g r").Sees("─ tabs.onUpdated", `"title": "Inbox (3)"`)
	u.keys("esc enter").at("Inbox (3)")

	for _, c := range [][4]string{
		{"tab t", "Inbox (2) →", "Grouped “a” as Work  ", "t"},
		{"/ 'tabs.group' enter", "action ", "muted    c", "/ backspace enter"},
		{"f 'mute' enter", "muted    c", "action ", "f enter"},
	} {
		u.keys(c[0]).Sees(c[1])
		u.Lacks(c[2])
		u.keys(c[3]).Sees("action ", "muted    c")
	}

	u.keys("ctrl+l w 'navigation.oncomm' tab").Sees("Watch webNavigation.onCommitted")
	u.keys("enter").Sees("+ webNavigation.onCommitted")
	u.w.Chrome(t, nil, "await chrome.tabs.reload(%s)", u.w.ID(t, "c"))
	u.keys("/ 'kind:watch' enter").Sees("watch    webNavigation.onCommitted c · {")
	u.keys("/ 'kind:console' enter w 'runtime.onConnect' enter").Sees("cannot be watched")
	u.keys("c").Sees("Watching the console of “Inbox (3)”")
	u.inPage("inbox", "for (const word of ['boom', 'boom', 'boom', 'calm']) console.error(word)")
	u.Sees("console  boom · Inbox (3)", "×3", "console  calm")

	// A loss passes every filter, and the watch goes on after it.
	u.keys("c").Sees("Stopped watching the console")
	u.w.StopWorker(t)
	u.is("[Work: a] inbox c")
	u.Sees("lost     Some of webNavigation.onCommitted may have been missed")
	u.keys("W enter").Sees("Stopped watching webNavigation")
	browsertest.Eventually(t, func() error {
		if activity, err := u.w.Client.Activity(t.Context()); err != nil || len(activity.Watches) > 0 {
			return fmt.Errorf("still open: %v (%w)", activity.Watches, err)
		}
		return nil
	})
	u.keys("e").Lacks("Events")
}

func TestPreviewPane(t *testing.T) {
	w := browsertest.Shared(t)
	w.Page("essay", `<title>essay</title><h1>On tabs</h1>`+strings.Repeat("<p>Many words.</p>", 40)+`<a href="/next">Read on</a>`)
	u := start(t, "essay dozing stuck@elsewhere")
	w.Chrome(t, nil, "await chrome.tabs.discard(%s)", w.ID(t, "dozing"))
	w.Mirrored(t)
	w.Run(t, "forget", "dozing", "--yes")
	u.Resize(150, 30)
	u.Sees("Events", "Preview", "On tabs", "Many words.", "1 link")
	u.keys("tab tab G").Sees("Links", "Read on")
	u.inPage("essay", "document.body.textContent = 'Rewritten'")
	u.keys("r").Sees("Rewritten")
	u.keys("tab j").Sees("No preview: it is asleep")
	if !w.Tab(t, "dozing").Discarded {
		t.Error("the preview woke a tab")
	}

	hung, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	w.Handle("hang", func(http.ResponseWriter, *http.Request) {
		close(hung)
		<-release
	})
	u.inPage("stuck@elsewhere", "setTimeout(() => { const r = new XMLHttpRequest(); r.open('GET', 'hang', false); r.send() })")
	<-hung
	u.keys("j").Sees("reading…")
	u.keys("g").Sees("A window of", "3 tabs · 1 asleep")
	u.Click(u.Find("A window of"))
	u.Sees("read again")
	u.keys("i").Lacks("Preview")
	u.Resize(80, 24)
	u.keys("i j").Sees("Preview", "Rewritten", "dozing")
}

func TestHostileTextStaysText(t *testing.T) {
	// A title, a group's name and the rest all carry this, each as far as Chrome lets it.
	const evil = "evil\x1b]0;x\a\x1b[9;9;9m\u009b2J\u202e\u2066 http://me:hunter&2@localhost/"
	w := browsertest.Shared(t)
	w.Page("evil", "<meta charset=utf-8><title>T"+evil+"</title><h1>H"+evil+"</h1><a href='http://me:hunter2@localhost/x'>L"+evil+"</a>")
	u := start(t, "[G: evil] b")
	u.Resize(200, 50)
	u.Sees("Hevil", "Links")
	w.Chrome(t, nil, "await chrome.tabGroups.update(%s, {title: %s})", w.Tab(t, "evil").GroupID, "G"+evil)
	u.Sees("G → Gevil")
	u.keys("tab r").Sees(`"title": "Gevil\u001b`)
	u.keys("esc c").Sees("Watching the console")
	w.Run(t, "eval", w.ID(t, "evil"), fmt.Sprintf("console.log(%+q)", "C"+strings.ReplaceAll(evil, "\a", "")))
	u.Sees("console  Cevil")
	u.keys("r").Sees(`"text": "Cevil`)

	address := strings.Replace(w.Address("secret"), "//", "//me:hunter&2@", 1)
	u.keys("esc esc G o").Paste(address)
	u.keys("enter").Sees("me:***@", "Opened")
	u.keys("tab / 'kind:action' enter r").Sees("tabs.create", "me:***@")
	u.keys("esc esc : 'list_--json' enter G").Sees(":list --json", "me:***@")
	u.keys("esc : 'list' enter").Sees("TITLE")
	u.keys("esc :").Paste("group " + address)
	u.keys("enter").Sees("✗")
	u.keys("o").Paste(address + "?" + strings.Repeat("x", 150))
	u.Sees("xxx")
	u.keys(strings.Repeat("x ", 30) + "esc")

	w.Run(t, "layout", "save", "N"+evil)
	u.keys("L enter G").Sees("Nevil", "me:***@")
	u.keys("esc x").Sees("Delete “Nevil")
	u.keys("y").Sees("Deleted")
	u.keys("esc")

	cancel := guide(t, w, "spy", "R"+evil)
	u.Sees("asks: “Revil")
	cancel()
	u.Lacks("Lend a tab")
	u.harmless()
}

func TestEndlessCommandsLeaveTheLineFree(t *testing.T) {
	u := start(t, "a")
	id := u.w.ID(t, "a")
	for _, line := range []string{"watch", fmt.Sprintf("console_%d", id), "logs", "mcp", "with_example.localhost_--_cat", "bridge_run"} {
		name, _, _ := strings.Cut(line, "_")
		u.keys(": '"+line+"' enter").Sees("`tabtiller "+name, "needs a terminal of its own")
	}
	u.keys(": 'adopt' enter").Sees("Press A for a guided adoption")
	u.keys(":").Paste(fmt.Sprintf(`eval %d "new Promise(() => {})"`, id))
	u.keys("enter").Sees("esc cancels")
	u.keys("esc").Lacks("esc cancels")
	u.keys("p").is("^a")
}
