package formats

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/tabtiller/tabtiller/model"
)

// MaxSkipped is how many skipped entries a Report lists; the rest are counted.
const MaxSkipped = 1000

// Report says what an import read and what it left out.
type Report struct {
	Format Format `json:"format"`
	Tabs   int    `json:"tabs"`
	// Skipped has the first MaxSkipped of SkippedCount entries.
	Skipped      []Skip `json:"skipped,omitempty"`
	SkippedCount int    `json:"skippedCount"`
}

// Skip is a line or an entry that gave no tab. Its text is safe to print.
type Skip struct {
	// Line counts from 1. It is 0 for a JSON entry, which has only Where.
	Line int `json:"line,omitempty"`
	// Where is "line 3" or "session 1, window 2, tab 5".
	Where string `json:"where"`
	// Text is how the line or the entry begins.
	Text   string `json:"text"`
	Reason string `json:"reason"`
}

func (s Skip) String() string {
	if s.Text == "" {
		return s.Where + ": " + s.Reason
	}
	return s.Where + ": " + s.Reason + ": " + s.Text
}

func (r *Report) skipLine(line int, text, reason string) {
	r.SkippedCount++
	if len(r.Skipped) < MaxSkipped {
		r.Skipped = append(r.Skipped, Skip{line, "line " + strconv.Itoa(line), excerpt(text), reason})
	}
}

func (r *Report) skipEntry(where, text, reason string) {
	r.SkippedCount++
	if len(r.Skipped) < MaxSkipped {
		r.Skipped = append(r.Skipped, Skip{0, where, excerpt(text), reason})
	}
}

func excerpt(text string) string {
	text = model.Redact(text)
	short := fmt.Sprintf("%.80s", text)
	if len(short) < len(text) {
		short += "…"
	}
	return model.Clean(short)
}

func (r *Report) nothingRead() error {
	message := "no tabs found"
	if len(r.Skipped) > 0 {
		message += fmt.Sprintf(" (%s)", r.Skipped[0])
	}
	if r.Format == URLList {
		return errors.New(message + "; " + readable)
	}
	return fmt.Errorf("%s in this %s file", message, r.Format)
}
