package paint

import (
	"image"
	"strings"

	"charm.land/lipgloss/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// maxCompositedCells is the most cells, in the rows that an overlay covers, that go
// through the Lip Gloss compositor. It takes 0.2 ms for each thousand, so a tall
// overlay such as the jump list would miss its target in docs/performance.md, and is
// spliced into the rows instead. BenchmarkOverlay times both.
const maxCompositedCells = 2000

// OverlayArea returns the area for an overlay that asks for this size, border included.
// Its top does not depend on its height, so a list can shrink as it is filtered.
func (f *Frame) OverlayArea(width, height int) image.Rectangle {
	body := f.Body()
	switch {
	case f.Cols < 50:
		width = f.Cols
	case width > f.Cols-20:
		// Slivers of the rows behind it would only be noise.
		width = f.Cols - 4
	}
	margin := body.Dy() / 8
	x, y := (f.Cols-width)/2, body.Min.Y+margin
	return image.Rect(x, y, x+width, y+min(height, body.Dy()-2*margin))
}

// DrawOverlay draws a box over the body, with a blank column on each side of it.
func (f *Frame) DrawOverlay(at image.Point, b Box) {
	b.Focused = true
	lines := strings.Split(withoutFillers(f.Box(b)), "\n")
	x := at.X
	width := b.Width
	if x > 0 {
		for i, line := range lines {
			lines[i] = " " + line + " "
		}
		x--
		width += 2
	}
	rows := f.Lines[at.Y:min(f.Rows, at.Y+len(lines))]
	for i, row := range rows {
		rows[i] = withoutFillers(row)
	}
	if len(rows)*f.Cols <= maxCompositedCells {
		f.composite(rows, lines, x)
	} else {
		f.splice(rows, lines, x, width)
	}
}

// composite draws lines over rows, from column x.
func (f *Frame) composite(rows, lines []string, x int) {
	// A lipgloss.Canvas would measure by grapheme, whatever the terminal does.
	screen := uv.NewScreenBuffer(f.Cols, len(rows))
	screen.Method = f.Widths
	// A layer is as wide as its widest line, so a blank line keeps this one at full width.
	background := lipgloss.NewLayer(strings.Join(rows, "\n") + "\n" + strings.Repeat(" ", f.Cols))
	overlay := lipgloss.NewLayer(strings.Join(lines, "\n")).X(x).Z(1)
	lipgloss.NewCompositor(background, overlay).Draw(screen, screen.Bounds())
	for i := range rows {
		row := screen.Line(i).Render()
		rows[i] = row + strings.Repeat(" ", max(0, f.Cols-f.Widths.StringWidth(row)))
	}
}

// splice does what composite does, without parsing the rows into cells.
func (f *Frame) splice(rows, lines []string, x, width int) {
	for i, row := range rows {
		if row == "" {
			row = strings.Repeat(" ", f.Cols)
		}
		// A wide character that an edge cuts in two is replaced by a space.
		left := f.shorten(row, x, "")
		left += ansi.ResetStyle + strings.Repeat(" ", max(0, x-f.Widths.StringWidth(left)))
		right := f.Widths.TruncateLeft(row, x+width, "")
		if f.Widths.StringWidth(right) > f.Cols-x-width {
			right = " " + f.Widths.TruncateLeft(row, x+width+1, "")
		}
		rows[i] = left + lines[i] + right
	}
}
