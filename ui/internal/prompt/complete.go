package prompt

import (
	"image"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// completions are the words that could end a line. Each may be followed by a
// tab and a description.
type completions struct {
	stem  string
	words []string
	// chosen counts from 1; 0 is none yet.
	chosen int
}

// lastWord returns where a line's last word starts.
func lastWord(line string) (start int) {
	quoted := false
	for i, r := range line {
		quoted = quoted != (r == '"')
		if r == ' ' && !quoted {
			start = i + 1
		}
	}
	return start
}

func (c *completions) offer(line string, words []string) {
	*c = completions{stem: line[:lastWord(line)], words: words}
}

func (c *completions) cycling() bool { return c.chosen > 0 && len(c.words) > 1 }

// cycle returns the line with the next word (1) or the previous (-1) at its end.
func (c *completions) cycle(line string, direction int) string {
	if len(c.words) == 0 {
		return line
	}
	c.chosen = (c.chosen-1+direction+len(c.words))%len(c.words) + 1
	word, _, _ := strings.Cut(c.words[c.chosen-1], "\t")
	if len(c.words) == 1 {
		c.words = nil
		c.chosen = 0
		if !strings.HasSuffix(word, ":") {
			word += " "
		}
	}
	return c.stem + word
}

// list draws the words above the prompt.
func (c *completions) list(f *paint.Frame) {
	n := min(len(c.words), 8, f.Body().Dy()-2)
	if n <= 0 {
		return
	}
	box := paint.Box{Width: min(f.Cols, 100), Offset: max(0, c.chosen-n), Total: len(c.words)}
	column := 0
	for _, entry := range c.words[box.Offset : box.Offset+n] {
		word, _, _ := strings.Cut(entry, "\t")
		column = max(column, f.Width(word)+4)
	}
	for i, entry := range c.words[box.Offset : box.Offset+n] {
		word, about, _ := strings.Cut(entry, "\t")
		l := f.ListRow(box.Width-2, box.Offset+i+1 == c.chosen).Add(f.Text, model.Clean(word))
		box.Lines = append(box.Lines, l.Pad(box.Width-2-column).Fit(f.Dim, model.Clean(about), 1, nil).String())
	}
	f.DrawOverlay(image.Pt(0, f.StatusRow()-n-2), box)
}
