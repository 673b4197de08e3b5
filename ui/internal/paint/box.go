package paint

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
)

// Box is a border around lines, with labels set into it.
type Box struct {
	// Width counts the border; each of Lines is two cells narrower.
	Width int
	Lines []string
	// The labels in the border, of which Title is at the top left.
	Title, TopRight, BottomLeft, BottomRight string
	// A scroll bar is drawn if Total, the length of the content, is more than len(Lines).
	Offset, Total int
	// Focused marks the box that has the keyboard focus.
	Focused bool
}

// Sized returns the box with exactly this many lines, cut off or padded with blank ones.
func (b Box) Sized(lines int) Box {
	b.Lines = b.Lines[:min(len(b.Lines), lines)]
	for len(b.Lines) < lines {
		b.Lines = append(b.Lines, strings.Repeat(" ", b.Width-2))
	}
	return b
}

// Box draws a box. It renders the pieces of the Lip Gloss border one by one, because
// Style.Border has no labels, no scroll bar and no faint attribute. That also measures
// every line, for 0.3 ms a screen, which the filter's keys cannot spare (BenchmarkBorder).
func (t *Theme) Box(b Box) string {
	border := lipgloss.RoundedBorder()
	style, thumb := t.Border, t.Dim
	if b.Focused {
		style, thumb = t.Accent, t.Accent
	}
	edge := func(left, right string, labelStyle lipgloss.Style, leftLabel, rightLabel string) string {
		l := t.Line(b.Width, Plain).Add(style, left+border.Top)
		if rightLabel != "" {
			rightLabel = " " + rightLabel + " "
		}
		reserve := t.Width(rightLabel) + 2
		if leftLabel != "" {
			reserve = min(reserve, b.Width/2+2)
			l.Add(Plain, " ").Fit(labelStyle, leftLabel, reserve+2, nil).Add(Plain, " ")
		}
		l.Fill(style, border.Top, reserve).Fit(t.Dim, rightLabel, 2, nil)
		return l.Fill(style, border.Top, 1).Add(style, right).String()
	}
	top := edge(border.TopLeft, border.TopRight, t.Text.Bold(true), b.Title, b.TopRight)
	bottom := edge(border.BottomLeft, border.BottomRight, t.Dim, b.BottomLeft, b.BottomRight)
	left := style.Render(border.Left)
	right := b.scrollBar(style.Render(border.Right), thumb.Render(lipgloss.ThickBorder().Right))
	lines := []string{top}
	for i, line := range b.Lines {
		lines = append(lines, left+line+right[i])
	}
	return strings.Join(append(lines, bottom), "\n")
}

// scrollBar returns the cells of the right edge.
func (b Box) scrollBar(track, thumb string) []string {
	height := len(b.Lines)
	cells := slices.Repeat([]string{track}, height)
	if hidden := b.Total - height; hidden > 0 {
		size := max(1, height*height/b.Total)
		from := ((height-size)*b.Offset + hidden/2) / hidden
		for i := from; i < min(height, from+size); i++ {
			cells[i] = thumb
		}
	}
	return cells
}

// Beside joins blocks from left to right.
func Beside(blocks ...string) string { return lipgloss.JoinHorizontal(lipgloss.Top, blocks...) }

// Stack joins blocks from top to bottom, leaving out the empty ones.
func Stack(blocks ...string) string {
	blocks = slices.DeleteFunc(blocks, func(block string) bool { return block == "" })
	return lipgloss.JoinVertical(lipgloss.Left, blocks...)
}

// Height is how many rows a block takes in a Stack.
func Height(block string) int {
	if block == "" {
		return 0
	}
	return lipgloss.Height(block)
}
