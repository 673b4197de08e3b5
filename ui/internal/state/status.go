package state

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/model"
)

// readTime is how long a message must have been up before a key clears it.
const readTime = 2 * time.Second

type level int

const (
	info level = iota
	success
	failure
)

type status struct {
	level level
	text  string
	since time.Time
	// depth is how many modes were open. Those opened later hide the message.
	depth int
}

// clearSeenStatus clears a visible message on esc, or on any key after readTime.
func (app *App) clearSeenStatus(back bool) {
	if len(app.modes) <= app.status.depth && (back || time.Since(app.status.since) > readTime) {
		app.status = status{}
	}
}

// sentence cleans text and gives it a capital, unless it starts with a name.
func sentence(text string) string {
	text = model.Clean(text)
	if first, _, _ := strings.Cut(text, " "); first != "tabtiller" && !strings.ContainsAny(first, "./:") && text != "" {
		r, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(r)) + text[size:]
	}
	return text
}

func (app *App) setStatus(level level, text string) {
	app.status = status{level, sentence(text), time.Now(), len(app.modes)}
}

// ShowInfo puts a neutral message on the status line.
func (app *App) ShowInfo(text string) { app.setStatus(info, text) }

// ShowSuccess says what was done.
func (app *App) ShowSuccess(text string) { app.setStatus(success, text) }

// ShowError says why something cannot be done.
func (app *App) ShowError(text string) { app.setStatus(failure, text) }

// ShowJobError shows why a job failed. If keys typed ahead would change the browser, they
// counted on its success: they are dropped, and the message says so.
func (app *App) ShowJobError(text string) {
	if slices.ContainsFunc(app.input, app.changesBrowser) {
		text += " · ignored " + model.Count(len(app.input), "key") + " typed ahead"
		app.input = nil
	}
	app.ShowError(text)
}
