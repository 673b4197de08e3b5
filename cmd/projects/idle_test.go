package projects

import (
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestUnusedTabsSleepAndAreArchivedOnlyWhenAsked(t *testing.T) {
	w := bt.New(t, nil).Start(t).Connected(t, 1)
	w.Page("form", `<title>form</title><textarea id="note"></textarea>`)
	w.Arrange(t, "^pin *shown old [Work: grouped] form song lent secret@bank")
	w.Type(t, "form", "note", "half a thought")
	w.Play(t, "song")
	w.Run(t, "adopt", w.ID(t, "lent"))
	w.Run(t, "focus", w.ID(t, "shown"))
	w.Lists(t, "is:edited", "form")

	configure(t, w, `sleep_after = "1s"`)
	w.Lists(t, "is:asleep", "old secret@bank")

	// What the archive would not hold is not closed.
	configure(t, w, "archive_after = \"3s\"\nnever_record = [\"bank.localhost\"]")
	w.Lists(t, "!lent", "pin shown grouped form song secret@bank")
	has(t, w.Run(t, "find", "old").Out, "closed")
	has(t, w.Run(t, "history").Out, "unused for 3s")
	configure(t, w, "")
	w.Run(t, "undo")
	w.Lists(t, "!lent", "pin shown old grouped form song secret@bank")
}

func TestReviewListsClutterForClose(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a b b c")
	w.Chrome(t, nil, `for (const url of ["about:blank", %s + "#part"]) await chrome.tabs.create({url, active: false})`, w.Address("a"))
	w.Loaded(t)
	w.Mirrored(t)
	listed := w.Run(t, "review").Out
	if got, want := column(listed, 3), "blank, duplicate, another place in a page that is open"; got != want {
		t.Errorf("the reasons are %q, want %q", got, want)
	}
	w.Try(t, listed, "close", "-")
	w.Is(t, "a b c")
}
