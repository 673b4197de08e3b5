// Package fulltext holds a page's text in a form that is quick to search and little larger
// than the text. Searching is by substring, so it needs no notion of words, which Chinese
// and Japanese do not mark.
package fulltext

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/model"
)

// Source is what was read of a page.
type Source struct {
	// Text is that of the page and of its frames of the same origin, and Foreign that of the others.
	Text    string `json:"text"`
	Foreign string `json:"foreign,omitempty"`
	// Partial says that the page has more.
	Partial bool `json:"partial,omitempty"`
}

// Doc is a page's text. It never changes, and a nil one stands for text that is not known.
type Doc struct {
	folded string
	// patches give back what folding changed: for each such rune, the bytes of folded since
	// the last one and then the rune, as varints.
	patches []byte
	// own is the length of the part of folded that is not Foreign, and end that of the part to search.
	own, end int
	grams    grams
	partial  bool
	lead     string
}

// New returns the Doc of a source.
func New(source Source) *Doc {
	d := &Doc{partial: source.Partial}
	folded := make([]byte, 0, len(source.Text)+len(source.Foreign)+1)
	patched := 0
	add := func(text string) {
		for _, r := range text {
			at, changed := len(folded), false
			folded, changed = AppendFolded(folded, r)
			if changed {
				d.patches = binary.AppendUvarint(d.patches, uint64(at-patched))
				d.patches = binary.AppendUvarint(d.patches, uint64(r))
				patched = len(folded)
			}
		}
	}
	text := normalize(source.Text)
	add(text)
	d.lead = leadOf(text)
	d.own = len(folded)
	if foreign := normalize(source.Foreign); foreign != "" {
		add("\n" + foreign)
	}
	d.folded = string(folded)
	d.end = len(folded)
	d.patches = slices.Clone(d.patches)
	d.grams = newGrams(d.folded)
	return d
}

// Own returns the Doc without the text of frames of other origins.
func (d *Doc) Own() *Doc {
	if d == nil {
		return nil
	}
	own := *d
	own.end = d.own
	return &own
}

// AsPart returns the Doc as only a part of a page's text.
func (d *Doc) AsPart() *Doc {
	part := *d
	part.partial = true
	return &part
}

// Whole reports whether all of the page's text is known.
func (d *Doc) Whole() bool { return d != nil && !d.partial }

// Size is about how many bytes the Doc takes.
func (d *Doc) Size() int { return len(d.folded) + len(d.patches) + 2*len(d.grams) + len(d.lead) }

// Equal reports whether two Docs have the same text.
func (d *Doc) Equal(other *Doc) bool {
	return d.folded == other.folded && d.own == other.own && d.partial == other.partial &&
		slices.Equal(d.patches, other.patches)
}

// Source returns the text, with its white space normalized.
func (d *Doc) Source() Source {
	foreign := strings.TrimPrefix(d.original(d.own, d.end), "\n")
	return Source{Text: d.original(0, d.own), Foreign: foreign, Partial: d.partial}
}

// Search says whether the text has a phrase, as Fold gives it.
func (d *Doc) Search(phrase string) model.Answer {
	switch {
	case d == nil:
		return model.Unknown
	case d.index(phrase) >= 0:
		return model.Present
	case d.partial:
		return model.NotInPart
	}
	return model.Absent
}

func (d *Doc) index(phrase string) int { return d.grams.index(d.folded, d.end, phrase) }

// A snippet starts near its match, so that a narrow row still shows that.
const bytesBefore, bytesAfter = 24, 100

// Snippet returns a clean line around the first of phrases that the text has, or "".
func (d *Doc) Snippet(phrases []string) string {
	if d == nil {
		return ""
	}
	for _, phrase := range phrases {
		if at := d.index(phrase); at >= 0 {
			return d.around(at, at+len(phrase))
		}
	}
	return ""
}

// around returns a match with the words around it.
func (d *Doc) around(start, end int) string {
	from, to := max(0, start-bytesBefore), min(d.end, end+bytesAfter)
	var before, after string
	if from > 0 {
		before = "…"
		from += strings.IndexByte(d.folded[from:start], ' ') + 1
		for !utf8.RuneStart(d.folded[from]) {
			from++
		}
	}
	if to < d.end {
		after = "…"
		if space := strings.LastIndexByte(d.folded[end:to], ' '); space > bytesAfter/2 {
			to = end + space
		}
		for !utf8.RuneStart(d.folded[to]) {
			to--
		}
	}
	return before + model.Clean(d.original(from, to)) + after
}

// original returns a range of folded as it was written.
func (d *Doc) original(from, to int) string {
	var text strings.Builder
	text.Grow(to - from)
	at := 0
	for patches := d.patches; len(patches) > 0; {
		gap, n := binary.Uvarint(patches)
		r, m := binary.Uvarint(patches[n:])
		patches = patches[n+m:]
		at += int(gap)
		if at >= to {
			break
		}
		next := at + foldedLen(rune(r))
		if at >= from {
			text.WriteString(d.folded[from:at])
			text.WriteRune(rune(r))
			from = min(next, to)
		}
		at = next
	}
	text.WriteString(d.folded[from:to])
	return text.String()
}
