package render

import (
	"image/color"
	"image/gif"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/ui/termtest"
)

func show(t *testing.T, text string) termtest.Snapshot {
	term := termtest.Start(t, exec.Command("printf", "%s", "\x1b[?25l"+text), 12, 4)
	term.Wait()
	return term.Snapshot()
}

func TestLinesAndBlocksHaveNoSeams(t *testing.T) {
	s := show(t, "┃━━━\n┃\x1b[38;2;200;10;20m██\x1b[7m \n\x1b[m┃")
	img, err := Image(s, 2)
	if err != nil {
		t.Fatal(err)
	}
	c := canvas{scale: 2}
	rail, rule, blocks := c.box(0, 0, 1).Union(c.box(0, 2, 1)), c.box(1, 0, 3), c.box(1, 1, 3)
	expect := func(what string, x, y int, want color.Color) {
		if got := img.At(x, y); got != want {
			t.Fatalf("%s at %d,%d is %v, want %v", what, x, y, got, want)
		}
	}
	for y := rail.Min.Y; y < rail.Max.Y; y++ {
		expect("the rail", (rail.Min.X+rail.Max.X)/2, y, s.Foreground)
	}
	for x := rule.Min.X; x < rule.Max.X; x++ {
		expect("the rule", x, (rule.Min.Y+rule.Max.Y)/2, s.Foreground)
		expect("above the rule", x, rule.Min.Y, s.Background)
		expect("the blocks", x, blocks.Min.Y, color.RGBA{200, 10, 20, 0xff})
	}
}

func TestGIFStoresOnlyWhatChanged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "film.gif")
	if err := SaveGIF([]Frame{{show(t, "██"), time.Second}, {show(t, "█"), time.Second / 4}}, 1, path); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	film, err := gif.DecodeAll(file)
	if err != nil {
		t.Fatal(err)
	}
	if len(film.Image) != 2 || film.Delay[0] != 100 || film.Delay[1] != 25 {
		t.Fatalf("delays = %v", film.Delay)
	}
	c := canvas{scale: 1}
	kept, erased := c.box(0, 0, 1).Min, c.box(1, 0, 1).Min
	if _, _, _, alpha := film.Image[1].At(kept.X, kept.Y).RGBA(); alpha != 0 {
		t.Error("the cell that stayed is stored again")
	}
	if got, want := film.Image[1].At(erased.X, erased.Y), show(t, "").Background; got != want {
		t.Errorf("the erased cell is %v, want %v", got, want)
	}
}
