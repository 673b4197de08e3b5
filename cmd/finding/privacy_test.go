package finding

import (
	"errors"
	"strings"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestWhatMustNotBeRecordedIsNot(t *testing.T) {
	w := bt.New(t, nil)
	w.Launch.Incognito = true
	configure(t, w, "backups = false\narchive_days = 5\nnever_record = [\"site:bank.localhost\"]")
	w.Start(t).Connected(t, 1)
	says(w, "balance", "overdraft")
	says(w, "covert", "overdraft")
	says(w, "shop", `basket <iframe src="`+w.Address("balance@bank")+`"></iframe>`)
	w.Arrange(t, "a balance@bank shop")
	withPassword := strings.Replace(w.Address("router"), "://", "://admin:hunter2@", 1)
	w.Chrome(t, nil, `await chrome.tabs.create({url: %s}); await chrome.windows.create({incognito: true, url: %s})`,
		withPassword, w.Address("covert"))
	w.Loaded(t)
	w.Lists(t, "text:basket", "shop")
	finds(t, w, "", "text:overdraft")
	w.Close(t, "balance@bank", "covert", "router")
	finds(t, w, "closed:router", "router|balance|covert")

	// A mistake beside never_record must not switch it off.
	configure(t, w, "backups = false\narchive_days = 5\nnever_record = [\"site:bank.localhost\", \"site:clinic.localhost]")
	w.Open(t, "balance@clinic", "later")
	finds(t, w, "", "text:overdraft")
	w.Close(t, "balance@clinic", "later")
	w.Mirrored(t)
	finds(t, w, "", "balance")
	configure(t, w, "backups = false\narchive_days = 5\nnever_record = [\"site:bank.localhost\", \"site:clinic.localhost\"]")
	finds(t, w, "closed:later", "later|balance")
	w.Run(t, "bridge", "stop")
	nowhere(t, w, "hunter2", "/covert", "/balance", "overdraft")

	configure(t, w, "backups = false")
	w.Connected(t, 1).Close(t, "shop")
	finds(t, w, "", "--in", "closed")
	nowhere(t, w, "/router", "/shop")
}

func TestForgetRemovesAPageFromEveryRecord(t *testing.T) {
	w := own(t, `page_text = "disk"`)
	says(w, "zostera", "zostera symptoms")
	w.Arrange(t, "a [Mine: zostera b] zostera?2 zostera?3 zostera?open c")
	w.Run(t, "layout", "save", "Monday")
	w.Run(t, "layout", "backups")
	w.Run(t, "pin", w.ID(t, "zostera?2"))
	w.Run(t, "close", w.ID(t, "zostera"), w.ID(t, "c"))
	w.Run(t, "close", w.ID(t, "zostera?2"))
	w.Run(t, "bridge", "stop")
	w.Close(t, "zostera?3")
	w.Copied(t, "zostera?3")

	listed := w.Run(t, "forget", "zostera")
	for _, text := range []string{"archive,backups,text,undo", "--yes forgets 4 pages", "Still open", "Monday"} {
		if !strings.Contains(listed.Out+listed.Err, text) {
			t.Errorf("%q is not in\n%s%s", text, listed.Out, listed.Err)
		}
	}
	finds(t, w, "closed:zostera", "zostera?3", "--in", "closed")

	w.Close(t, "zostera?open")
	w.Mirrored(t)
	w.Fails(t, 0, "Monday", "forget", "zostera", "--yes")
	finds(t, w, "", "zostera", "--in", "open,closed")
	w.Run(t, "undo")
	w.Is(t, "a [Mine: b] c")
	w.Run(t, "bridge", "stop")
	w.Copied(t, w.Address("c"))
	if places := onDisk(t, w, "zostera"); len(places) != 1 || !strings.Contains(places[0], "monday") {
		t.Errorf("the page is in %v", places)
	}
	w.Fails(t, 2, "say what to forget", "forget", " ")
}

func TestThePersonIsToldOnceOfTheArchive(t *testing.T) {
	w := bt.New(t, nil)
	if said := w.Run(t, "setup").Err; !strings.Contains(said, "90 days") || !strings.Contains(said, "forget --all") {
		t.Errorf("setup said %q", said)
	}
	if said := w.Run(t, "setup").Err; strings.Contains(said, "90 days") {
		t.Errorf("setup said again %q", said)
	}
}

func TestAMistakeElsewhereInTheConfigStopsNoRecording(t *testing.T) {
	const privacy = "archive_days = 30\nnever_record = [\n\"site:bank.localhost\",\n]\n"
	for _, mistake := range []string{`them = "dark"`, "theme = dark"} {
		w := shared(t, privacy+mistake).Arrange(t, "a report balance@bank")
		restartHub(t, w)
		w.Close(t, "report", "balance@bank")
		w.Mirrored(t)
		finds(t, w, "closed:report", "report|balance")
	}
}

func TestNothingIsRecordedWhileTheConfigCannotBeReadAndFindSaysSo(t *testing.T) {
	w := shared(t, "").Arrange(t, "a balance@bank")
	configure(t, w, "never_record = [\"site:bank.localhost\"]\n"+strings.Repeat("#", 1<<20))
	restartHub(t, w)
	finds(t, w, "", "text:balance")
	w.Fails(t, 0, "no page is being read", "find", "text:balance")
	w.Close(t, "balance@bank")
	w.Mirrored(t)
	w.Fails(t, 0, "closed tabs are not being archived", "find", "balance")
}

func TestAWindowThatMustNotBeRecordedIsNot(t *testing.T) {
	w := own(t, `never_record = ["window:Private"]`)
	says(w, "diary", "overdraft")
	w.Arrange(t, "a plain | diary letter z")
	w.Lists(t, "text:overdraft", "diary")
	w.Run(t, "set", "--window", w.Tab(t, "diary").WindowID, "--title", "Private")
	t.Run("named after its page was read", func(t *testing.T) { finds(t, w, "", "text:overdraft") })
	t.Run("closed with no hub before a restart", func(t *testing.T) {
		w.Run(t, "bridge", "stop")
		w.Close(t, "letter", "plain")
		bt.Eventually(t, func() error {
			var noted bool
			w.Chrome(t, &noted, `return Object.entries(await chrome.storage.local.get(null))
				.some(([key, tabs]) => key.startsWith("closed ") && tabs.some((tab) => tab.title === "plain"))`)
			if !noted {
				return errors.New("the extension has not stored the closed tabs")
			}
			return nil
		})
		bt.Must(t, w.Browser.Close())
		w.Start(t).Connected(t, 1)
		bt.Eventually(t, func() error {
			if strings.Contains(w.Stored(t), `"closed 0`) {
				return errors.New("the hub has not collected the closed tabs")
			}
			return nil
		})
		finds(t, w, "closed:plain", "plain|letter|diary")
	})
}
