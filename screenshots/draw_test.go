//go:build screenshots

package screenshots

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/launch"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/screenshots/internal/render"
	"github.com/tabtiller/tabtiller/ui/termtest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

type demo struct {
	*termtest.Term
	t      *testing.T
	client *bridge.Client
	frames []render.Frame
}

func start(t *testing.T, cols, rows int, env []string, options ...termtest.Option) *demo {
	temp, err := os.MkdirTemp("", "s") // Short, for the browser's socket.
	browsertest.Must(t, err)
	cmd := exec.Command(browsertest.Binary(t), "demo")
	cmd.Env = append(append(os.Environ(), "DISPLAY=", "WAYLAND_DISPLAY=", "TMPDIR="+temp), env...)
	d := &demo{Term: termtest.Start(t, cmd, cols, rows, options...), t: t}
	d.Sees("Window 1", "4 windows", "TABTILLER_HOME")
	d.Press("esc")
	d.Lacks("TABTILLER_HOME")
	homes, _ := filepath.Glob(filepath.Join(temp, "tabtiller-demo-*"))
	d.client = bridge.New(bridge.Options{Paths: settings.Under(homes[0]), NoStart: true})
	t.Cleanup(func() {
		d.client.Close()
		d.Signal(os.Interrupt)
		d.Wait()
		browsertest.Must(t, os.RemoveAll(temp))
	})
	return d
}

// do presses keys, waits for what they should bring, and keeps a frame of it.
func (d *demo) do(keys string, sees ...string) *demo {
	for key := range strings.FieldsSeq(keys) {
		before := d.Screen()
		d.Press(key)
		d.Until("the effect of "+key, func(now string) bool { return now != before })
		d.frames = append(d.frames, render.Frame{Screen: d.Snapshot(), Hold: 220 * time.Millisecond})
	}
	d.Sees(sees...)
	// A frame is written in pieces, so wait for the screen to hold still.
	for before := ""; before != d.Screen(); time.Sleep(60 * time.Millisecond) {
		before = d.Screen()
	}
	d.frames = append(d.frames, render.Frame{Screen: d.Snapshot(), Hold: 1100 * time.Millisecond})
	return d
}

func (d *demo) save(name string) { browsertest.Must(d.t, render.Save(d.Term, name+".png")) }

func TestTree(t *testing.T) {
	d := start(t, 150, 36, nil)
	d.do("] j c 2", "Made Release").do("u", "Undid").do("a", "Adopted").do("] j j space j space t", "Group")
	d.Type("Sightseeing")
	d.do("enter", "Grouped 2 tabs").do("g ] j j", "Bubble Tea").save("tree")
}

func TestOverlays(t *testing.T) {
	d := start(t, 100, 28, nil)
	d.do("] c", "orange").save("colour-picker")
	d.do("esc j space j space m [ j j j").save("move-mode")
	d.do("esc esc A", "Waiting for a tab").save("guided-adoption")
}

func TestFinder(t *testing.T) {
	d := start(t, 120, 20, nil)
	d.do("f k y o t o", "closed", "saved").save("finder")
	d.do("ctrl+u h i n o k i ctrl+t", "3 found", "hinoki tub").save("finder-text")
}

func TestTopics(t *testing.T) {
	start(t, 120, 18, nil).do("s p", "Groups by topic").do("j").save("topics")
}

func TestEvents(t *testing.T) {
	d := start(t, 130, 30, nil)
	d.do("e").do("j J", "Moved").do("c 5", "Made").do(".", "Reloaded", "reload ", "title")
	tabs, err := d.client.Tabs(t.Context(), "is:focused")
	browsertest.Must(t, err)
	for page := range 3 {
		_, err = d.client.Eval(t.Context(), tabs[0].ID, fmt.Sprintf("history.pushState(0, '', '?page=%d')", page+1))
		browsertest.Must(t, err)
	}
	d.Sees("?page=3")
	_, err = d.client.Eval(t.Context(), tabs[0].ID, "setTimeout(() => location.reload())")
	browsertest.Must(t, err)
	d.do("", "the page").save("events")
}

func TestLight(t *testing.T) {
	start(t, 100, 28, nil, termtest.Light()).do("j space j space", "2 marked").save("light")
}

func TestTour(t *testing.T) {
	d := start(t, 96, 24, nil)
	d.do("G k").do("s").do("p", "Groups by topic").do("j").do("j").do("enter", "Grouped").do("- G k k")
	d.do("c", "orange").do("6", "pink").do("d", "stashed").do("P l i s").do("enter", "Lisbon")
	d.do("f h i n o k i ctrl+t", "hinoki tub").do("esc").do("s").do("c", "to close").do("enter", "Closed").do("u", "Undid")
	browsertest.Must(t, render.SaveGIF(d.frames, 1, "tour.gif"))
}

// TestBeside lays the terminal over a photograph of the browser that it shows.
func TestBeside(t *testing.T) {
	const width, height = 1500, 800
	display := browsertest.Display(t, width, height)
	browser, err := launch.Find()
	browsertest.Must(t, err)
	// The flag hides the bar that warns of the others.
	wrapper := filepath.Join(t.TempDir(), "browser")
	browsertest.Must(t, os.WriteFile(wrapper, fmt.Appendf(nil, "#!/bin/sh\nexec %q --test-type \"$@\"\n", browser), 0o700))
	d := start(t, 150, 22, []string{display, "TABTILLER_BROWSER_PATH=" + wrapper})
	state, err := d.client.State(t.Context())
	browsertest.Must(t, err)
	for i, w := range state.Browsers[0].Windows {
		if i > 0 {
			_, err = d.client.Call(t.Context(), "windows.remove", w.ID)
		} else {
			_, err = d.client.Call(t.Context(), "windows.update", w.ID, map[string]any{"left": 0, "top": 0, "width": width, "height": height})
		}
		browsertest.Must(t, err)
	}
	d.do("j enter", "Showed").do("c 3", "Made Research red")

	var photo image.Image
	for last := []byte(nil); photo == nil; time.Sleep(500 * time.Millisecond) {
		shoot := exec.Command("import", "-window", "root", "-strip", "png:-")
		shoot.Env = append(os.Environ(), display)
		shot, err := shoot.Output()
		browsertest.Must(t, err)
		if bytes.Equal(shot, last) {
			photo, err = png.Decode(bytes.NewReader(shot))
			browsertest.Must(t, err)
		}
		last = shot
	}
	terminal, err := render.Image(d.Snapshot(), 1)
	browsertest.Must(t, err)
	both, size := image.NewRGBA(photo.Bounds()), terminal.Bounds().Size()
	draw.Draw(both, photo.Bounds(), photo, image.Point{}, draw.Src)
	draw.Draw(both, terminal.Bounds().Add(image.Pt((width-size.X)/2, height-size.Y-30)), terminal, image.Point{}, draw.Over)
	browsertest.Must(t, render.SavePNG(both, "beside.png"))
}
