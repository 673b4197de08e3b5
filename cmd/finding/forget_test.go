package finding

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestForgetSparesThePagesThatANegatedTermNames(t *testing.T) {
	w := shared(t, "").Arrange(t, "^pinned a report [Work: memo b] scrap")
	w.Lists(t, "text:report|memo|pinned|scrap", "pinned report memo scrap")
	w.Run(t, "layout", "backups")
	w.Run(t, "group", w.ID(t, "report"), "--title", "Work")
	w.Close(t, "report", "scrap")
	w.Run(t, "close", w.ID(t, "memo"), w.ID(t, "pinned"))
	finds(t, w, "closed:scrap", "scrap")

	w.Run(t, "forget", "!group:Work !is:pinned", "--yes")
	for _, name := range []string{"report", "memo", "pinned"} {
		finds(t, w, "closed:"+name, "text:"+name)
	}
	finds(t, w, "", "scrap")
	w.Run(t, "undo")
	w.Lists(t, "memo|pinned", "pinned memo")
}

func TestForgetByAgeTakesOnlyTheRecordsOfThatAge(t *testing.T) {
	w := shared(t, "").Arrange(t, "a report")
	w.Run(t, "bridge", "stop")
	old := fmt.Sprintf(`{"url":%q,"title":"lastyear","time":%q}`, w.Address("report"), time.Now().AddDate(0, 0, -60).Format(time.RFC3339))
	bt.Must(t, os.WriteFile(w.Paths.Archive(), []byte(old+"\n"), 0o600))
	w.Connected(t, 1).Run(t, "close", w.ID(t, "report"))

	w.Fails(t, 0, "Forgot 1 page", "forget", "older:30d", "--yes")
	nowhere(t, w, "lastyear")
	finds(t, w, "closed:report", "report")
	if said := w.Run(t, "undo"); !strings.Contains(said.Out+said.Err, "report") {
		t.Errorf("undo said %+v", said)
	}
	w.Is(t, "a report")
}

func TestWithoutBackupsACrashIsFoundAndForgottenWhileTheBrowserIsAway(t *testing.T) {
	w := own(t, "backups = false\narchive_days = 5").Arrange(t, "kelp zostera")
	w.Browser.Kill()
	w.Connected(t, 0)
	finds(t, w, "closed:zostera", "zostera")
	w.Run(t, "forget", "zostera", "--yes")
	finds(t, w, "", "zostera")
	w.Start(t).Connected(t, 1)
	finds(t, w, "closed:kelp", "kelp|zostera")
	nowhere(t, w, "zostera")
}
