package state

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"charm.land/bubbles/v2/progress"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

const (
	// spinnerDelay is how long a job runs before the status line shows it.
	spinnerDelay = 250 * time.Millisecond
	// progressWidth is the width of the progress bar, which is drawn if the text leaves room.
	progressWidth = 20
)

// DrawStatus draws the status line. A long message grows upward over the body.
func (app *App) DrawStatus(f *paint.Frame) {
	message := app.visibleStatus()
	sign, signStyle, textStyle := "•", f.Dim, f.Text
	switch message.level {
	case success:
		sign, signStyle = "✓", f.Good
	case failure:
		sign, signStyle, textStyle = "✗", f.Bad, f.Bad
	}
	bar := ""
	if j := app.visibleJob(message); j != nil {
		sign, signStyle, textStyle = app.spinner.View(), f.Accent, f.Text
		message.text = app.describe(j)
		bar = progressBar(f.Theme, j)
	}
	if message.text == "" {
		return
	}
	lines := f.Wrap(message.text, f.Cols-4)
	lines = lines[:min(len(lines), 4, f.Rows/3)]
	for i, line := range lines {
		l := f.Line(f.Cols, paint.Plain).Add(signStyle, " "+sign+" ").Add(textStyle, line)
		if bar != "" && len(lines) == 1 && l.Room() >= progressWidth+3 {
			l.Pad(progressWidth + 1).Rendered(bar)
		}
		lines[i] = l.String()
		sign = " "
	}
	f.SetRows(f.StatusRow()+1-len(lines), lines)
}

// visibleStatus returns the message to show, which may have no text.
func (app *App) visibleStatus() status {
	switch {
	case app.count > 0:
		return status{text: strconv.Itoa(app.count)}
	case app.status.text != "" && len(app.modes) <= app.status.depth:
		return app.status
	case app.Mirror.Err != nil && len(app.Mirror.State.Browsers) > 0:
		return status{level: failure, text: model.Clean("These rows may be out of date: " + app.Mirror.Err.Error())}
	}
	return status{}
}

// visibleJob returns the job to show in place of message, or nil. A message newer
// than the job stays for readTime, unless keys are waiting for the job.
func (app *App) visibleJob(message status) *job {
	unread := time.Since(message.since) < readTime && len(app.input) == 0
	for _, j := range slices.Backward(app.jobs) {
		noticeable := j.slow || time.Since(j.started) >= spinnerDelay
		if noticeable && (!unread || !message.since.After(j.started)) {
			return j
		}
	}
	return nil
}

func progressBar(th *paint.Theme, j *job) string {
	p := j.progress.Load()
	if p == nil || p.Total <= 1 || j.cancelled {
		return ""
	}
	bar := progress.New(
		progress.WithWidth(progressWidth),
		progress.WithoutPercentage(),
		progress.WithFillCharacters('━', '─'),
	)
	bar.FullColor = th.Accent.GetForeground()
	bar.EmptyColor = th.Border.GetForeground()
	return bar.ViewAs(float64(p.Done) / float64(p.Total))
}

func (app *App) describe(j *job) string {
	text := "Working"
	if p := j.progress.Load(); p != nil {
		text = sentence(p.Text)
		if p.Total > 1 {
			text += fmt.Sprintf(" (%d of %d)", p.Done, p.Total)
		}
	}
	switch {
	case j.cancelled:
		return "Cancelling"
	case j.slow && len(app.input) > 0:
		text += " · " + model.Count(len(app.input), "key") + " waiting for it"
	case !j.slow:
		return text
	}
	return text + " · " + app.Keys.Key("back") + " cancels"
}
