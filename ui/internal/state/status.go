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
