package finding

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/model/finder"
)

func TestWhateverClosesIsFoundAfterEverythingHasRestarted(t *testing.T) {
	w := own(t, "").Arrange(t, "keep [Trip/green: pg-hand pg-stays] pg-command pg-nohub | pg-window")
	w.Close(t, "pg-hand")
	w.Run(t, "close", w.ID(t, "pg-command"))
	w.CloseWindow(t, "pg-window")
	w.Mirrored(t)
	w.KillHub(t)
	w.Close(t, "pg-nohub")
	w.Copied(t, `"closed 0`)
	w.Copied(t, "pg-stays")
	bt.Must(t, w.Browser.Close())
	w.Start(t).Connected(t, 1)

	found := map[string]finder.Result{}
	for _, r := range find(t, w, "pg", "--in", "closed") {
		found[r.Title] = r
		if age := time.Since(r.Time); age < 0 || age > 10*time.Minute {
			t.Errorf("%s closed %v ago", r.Title, age)
		}
	}
	if len(found) != 5 || found["pg-hand"].Group != "Trip" || found["pg-stays"].Group != "Trip" {
		t.Fatalf("found %+v", found)
	}
	w.Arrange(t, "x")
	w.Run(t, "reopen", found["pg-hand"].Ref)
	w.Is(t, "x [Trip/green: *pg-hand]")
	w.Run(t, "reopen", found["pg-stays"].Ref, found["pg-nohub"].Ref, found["pg-hand"].Ref)
	w.Is(t, "x [Trip: pg-hand *pg-stays] pg-nohub")
	w.Run(t, "reopen", found["pg-hand"].Ref)
	w.Is(t, "x [Trip: *pg-hand pg-stays] pg-nohub")
	w.Run(t, "undo")
	w.Is(t, "x [Trip: pg-hand]")
}

func TestACrashIsFoundBeforeAndAfterTheBrowserIsBack(t *testing.T) {
	w := own(t, "").Arrange(t, "[Work: report] other")
	w.Browser.Kill()
	w.Connected(t, 0)
	finds(t, w, "closed:report", "work")
	w.Start(t).Connected(t, 1)
	w.Run(t, "layout", "dismiss")
	restartHub(t, w)
	w.Fails(t, 0, "report", "history", "--closed")
	w.Arrange(t, "a [Work: b]")
	w.Run(t, "reopen", finds(t, w, "closed:report", "report")[0].Ref)
	w.Is(t, "a [Work: b report]")
}

func TestOneTabOfAClosedGroupComesBackAlone(t *testing.T) {
	w := shared(t, "").Arrange(t, "a | z [Trip: one two three]")
	w.CloseWindow(t, "z")
	line := ""
	bt.Eventually(t, func() error {
		if line = w.Run(t, "find", "two").Out; !strings.HasPrefix(line, "closed:") {
			return errors.New(line)
		}
		return nil
	})
	if r := w.Try(t, line, "reopen", "-"); r.Code != 0 {
		t.Fatal(r.Err)
	}
	w.Is(t, "a [Trip: two]")
	w.Fails(t, 1, "no longer there", "reopen", "closed:000000000000")
	w.Fails(t, 2, "not a ref", "reopen", "two")
}

func TestEachPageIsListedOnceInTheOrderOfKinds(t *testing.T) {
	w := bt.New(t, func(s *settings.Setup) { s.Permissions = []string{"bookmarks", "history"} }).Start(t).Connected(t, 1)
	w.Arrange(t, "tea-open tea-open tea-saved tea-closed tea-visited")
	w.Run(t, "layout", "stash", "Drinks", w.ID(t, "tea-saved"))
	w.Run(t, "layout", "save", "All", w.ID(t, "tea-open"))
	w.Close(t, "tea-closed")
	w.Navigate(t, "tea-visited", "other")
	for _, name := range []string{"tea-marked", "tea-closed"} {
		w.Chrome(t, nil, `await chrome.bookmarks.create({title: %s, url: %s})`, name, w.Address(name))
	}
	results := finds(t, w, "open:tea-open saved:tea-saved closed:tea-closed bookmarks:tea-marked history:tea-visited", "tea")
	finds(t, w, "saved:tea-saved", "drinks")
	finds(t, w, "bookmarks:tea-closed", "tea", "--in", "bookmarks", "--limit", 1)
	finds(t, w, "", "hinoki")
	restartHub(t, w)
	w.Run(t, "reopen", results[1].Ref, results[3].Ref, results[4].Ref)
	w.Is(t, "tea-open tea-open other tea-saved tea-marked tea-visited")
}

func TestADamagedOrOldArchiveLosesOnlyThatPart(t *testing.T) {
	w := shared(t, "").Arrange(t, "a pg1 pg2 pg3")
	w.Close(t, "pg1", "pg2")
	finds(t, w, "closed:pg2 closed:pg1", "pg", "--in", "closed")
	w.Run(t, "forget", "nothing", "--yes") // The extension now has no copy to make up for the damage.
	w.Run(t, "bridge", "stop")
	data, err := os.ReadFile(w.Paths.Archive())
	bt.Must(t, err)
	head, rest, _ := strings.Cut(string(data), "\n")
	old := fmt.Sprintf(`{"url":"https://old.example/pg0","title":"pg0","time":%q}`, time.Now().AddDate(0, 0, -92).Format(time.RFC3339))
	bt.Must(t, os.WriteFile(w.Paths.Archive(), []byte(head+"\n"+old+"\n"+rest[:len(rest)-20]+"\x00\x00"), 0o600))
	w.Connected(t, 1).Close(t, "pg3")
	finds(t, w, "closed:pg3 closed:pg1", "pg", "--in", "closed")
	nowhere(t, w, "old.example")
}

func TestWrappedAddressesCountAsThePageInside(t *testing.T) {
	w := shared(t, "").Arrange(t, "a paper@docs")
	parked := "chrome-extension://aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa/suspended.html#ttl=Paper&pos=0&uri=" + w.Address("paper@docs")
	w.Chrome(t, nil, `await chrome.tabs.create({url: %s, active: false})`, parked)
	w.Loaded(t)
	w.Mirrored(t)
	w.Lists(t, "site:docs.localhost", "paper@docs "+parked)
	w.Fails(t, 0, "1 duplicate", "dedupe", "--dry-run")
	w.Close(t, "paper@docs")
	w.Run(t, "layout", "stash", "Parked", "--query", "site:docs.localhost")
	for _, kind := range []string{"saved", "closed"} {
		if results := find(t, w, "paper", "--in", kind); len(results) != 1 || results[0].URL != w.Address("paper@docs") {
			t.Errorf("%s: %+v", kind, results)
		}
	}
	w.Run(t, "layout", "restore", "Parked")
	w.Is(t, "a paper@docs")
	w.Run(t, "layout", "delete", "Parked")
}

func TestAClosedPageIsFoundWhileAnOpenOneAtItsAddressDoesNotMatch(t *testing.T) {
	w := shared(t, "")
	says(w, "app", "itinerary")
	w.Arrange(t, "a [Trip: app]")
	w.Lists(t, "text:itinerary", "app")
	w.Close(t, "app")
	says(w, "app", "inbox")
	w.Arrange(t, "a app")
	finds(t, w, "open:app", "text:inbox")
	finds(t, w, "closed:app", "trip")
	finds(t, w, "closed:app", "text:itinerary")
	finds(t, w, "", "app", "--in", "closed")
	w.Close(t, "app")
	w.Mirrored(t)
	finds(t, w, "closed:app", "trip")
}

func TestOneProfileNeitherHidesNorLendsAPageToAnother(t *testing.T) {
	w := own(t, "")
	says(w, "inbox", "payslip")
	w.Arrange(t, "a inbox")
	client := w.NewClient()
	defer client.Close()
	status, err := client.Status(bt.Context(t), false)
	bt.Must(t, err)
	first := status.Browsers[0].ID
	w.Lists(t, "text:payslip", "inbox")
	discard(t, w, "inbox")
	w.Run(t, "close", w.ID(t, "inbox"))

	says(w, "inbox", "holiday")
	other := w.Another(t)
	w.Connected(t, 2)
	other.Chrome(t, nil, `await chrome.tabs.create({url: %s, active: false})`, w.Address("inbox"))
	other.Loaded(t)
	other.Mirrored(t)
	t.Run("hiding", func(t *testing.T) { finds(t, w, "closed:inbox", "inbox", "--browser", first) })
	t.Run("lending", func(t *testing.T) {
		w.Lists(t, "text:holiday", "inbox")
		other.Close(t, "inbox")
		other.Mirrored(t)
		w.Run(t, "undo", "--browser", first)
		w.Lists(t, "is:asleep text:payslip", "inbox")
	})
}
