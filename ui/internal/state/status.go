package state

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"charm.land/bubbles/v2/spinner"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// readTime is how long a message must have been up before a key clears it.
const readTime = 2 * time.Second

type tone int

const (
	remark tone = iota
	success
	failure
)

type status struct {
	tone  tone
	text  string
	since time.Time
	// depth is how many modes were open. Those opened later hide the message.
	depth int
}

// pressed clears a message that has been seen.
func (d *Desk) pressed(back bool) {
	if len(d.modes) <= d.status.depth && (back || time.Since(d.status.since) > readTime) {
		d.status = status{}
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

func (d *Desk) tell(tone tone, text string) {
	d.status = status{tone, sentence(text), time.Now(), len(d.modes)}
}

// Say puts a remark on the status line.
func (d *Desk) Say(text string) { d.tell(remark, text) }

// Did says what was done.
func (d *Desk) Did(text string) { d.tell(success, text) }

// Refuse says why something cannot be done.
func (d *Desk) Refuse(text string) { d.tell(failure, text) }

// Fail shows why a job failed. Changes typed ahead counted on its success, so
// those keys are dropped, and it says so.
func (d *Desk) Fail(text string) {
	if slices.ContainsFunc(d.input, d.changes) {
		text += " · ignored " + model.Count(len(d.input), "key") + " typed ahead"
		d.input = nil
	}
	d.Refuse(text)
}

// DrawStatus draws the status line. A long message grows upward over the body.
func (d *Desk) DrawStatus(f *paint.Frame) {
	sign, style, text := "•", f.Dim, d.status.text
	if len(d.modes) > d.status.depth {
		text = ""
	}
	switch d.status.tone {
	case success:
		sign, style = "✓", f.Good
	case failure:
		sign, style = "✗", f.Bad
	}
	if d.Mirror.Err != nil && text == "" && len(d.Mirror.State.Browsers) > 0 {
		sign, style, text = "✗", f.Bad, model.Clean("These rows may be out of date: "+d.Mirror.Err.Error())
	}
	for _, j := range d.jobs {
		// A message newer than the job has its moment, unless keys are held up.
		newer := text != "" && d.status.since.After(j.started) && time.Since(d.status.since) < readTime && len(d.input) == 0
		if frame := int(time.Since(j.started) / spinner.MiniDot.FPS); (j.slow || frame > 2) && !newer {
			sign, style, text = spinner.MiniDot.Frames[frame%len(spinner.MiniDot.Frames)], f.Accent, d.describe(j)
		}
	}
	if text == "" {
		return
	}
	lines := f.Wrap(text, f.Cols-4)
	lines = lines[:min(len(lines), 4, f.Rows/3)]
	for i, line := range lines {
		l := f.Line(f.Cols, paint.Plain).Add(style, " "+sign+" ")
		if sign = " "; style == f.Bad {
			lines[i] = l.Add(style, line).String()
		} else {
			lines[i] = l.Add(f.Text, line).String()
		}
	}
	f.Place(0, f.StatusRow()+1-len(lines), f.Cols, lines)
}

func (d *Desk) describe(j *job) string {
	text := "Working"
	if p := j.progress.Load(); p != nil {
		if text = sentence(p.Text); p.Total > 1 {
			text += fmt.Sprintf(" (%d of %d)", p.Done, p.Total)
		}
	}
	switch {
	case j.cancelled:
		return "Cancelling"
	case j.slow && len(d.input) > 0:
		text += " · " + model.Count(len(d.input), "key") + " waiting for it"
	case !j.slow:
		return text
	}
	return text + " · " + d.Keys.Key("back") + " cancels"
}
