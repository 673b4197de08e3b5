package paint

import (
	"strings"

	"charm.land/lipgloss/v2"
)

// Box is a border around lines, with labels set into it.
type Box struct {
	// Width counts the border; each of Lines is two cells narrower.
	Width int
	Lines []string
	// The labels: top left, top right, bottom left and bottom right.
	Title, Corner, Note, Count string
	// Top and Total, if the content is longer than Lines, draw a scroll bar.
	Top, Total int
	// Raised marks the box that has the keys.
	Raised bool
}

// Sized returns the box with its lines cut, or filled up with blank ones, to a number.
func (b Box) Sized(lines int) Box {
	b.Lines = b.Lines[:min(len(b.Lines), lines)]
	for blank := strings.Repeat(" ", b.Width-2); len(b.Lines) < lines; {
		b.Lines = append(b.Lines, blank)
	}
	return b
}

// Paragraph wraps clean text into lines of a width, with a margin on both sides.
func (t *Theme) Paragraph(style Style, text string, width int) []string {
	lines := t.Wrap(text, width-2)
	for i, line := range lines {
		lines[i] = t.Line(width, Plain).Add(style, " "+line).String()
	}
	return lines
}

// Beside joins two blocks of the same height, side by side.
func Beside(left, right []string) []string {
	for i := range left {
		left[i] += right[i]
	}
	return left
}

// Box draws a box.
func (t *Theme) Box(b Box) []string {
	edge, border, thumb := lipgloss.RoundedBorder(), t.Border, t.Dim
	if b.Raised {
		border, thumb = t.Accent, t.Accent
	}
	rule := func(left, right string, style Style, label, aside string) string {
		l := t.Line(b.Width, Plain).Add(border, left+edge.Top)
		if aside != "" {
			aside = " " + aside + " "
		}
		leave := min(t.Width(aside), b.Width/2) + 2
		if label == "" {
			leave = t.Width(aside) + 2
		} else {
			l.Add(Plain, " ").Fit(style, label, leave+2, nil).Add(Plain, " ")
		}
		return l.Fill(border, edge.Top, leave).Fit(t.Dim, aside, 2, nil).Fill(border, edge.Top, 1).Add(border, right).String()
	}
	from, to, n := 0, 0, len(b.Lines)
	if b.Total > n {
		size := max(1, n*n/b.Total)
		from = ((n-size)*b.Top + (b.Total-n)/2) / (b.Total - n)
		to = from + size
	}
	side, bar := string(border)+edge.Left+reset, string(thumb)+"┃"+reset
	lines := append(make([]string, 0, n+2), rule(edge.TopLeft, edge.TopRight, t.Text+Bold, b.Title, b.Corner))
	for i, line := range b.Lines {
		if i >= from && i < to {
			lines = append(lines, side+line+bar)
		} else {
			lines = append(lines, side+line+side)
		}
	}
	return append(lines, rule(edge.BottomLeft, edge.BottomRight, t.Dim, b.Note, b.Count))
}
