package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/layout/formats"
	"github.com/tabtiller/tabtiller/model/modeltest"
)

// fed is a hub that shows a generated browser.
type fed struct {
	*browsertest.World
	*browsertest.Feeder
	browser *model.Browser
}

func feed(b *testing.B, shape modeltest.Shape) fed {
	f := fed{World: browsertest.New(b, nil).Connected(b, 0), browser: modeltest.Generate(browsertest.Seed(b), shape)}
	browsertest.Must(b, os.WriteFile(f.Paths.Config, []byte(rules), 0o600))
	f.Feeder = f.Feed(b, f.browser, wire.Protocol)
	f.Connected(b, 1)
	return f
}

// BenchmarkGrowth times all that needs no browser at 1,000 tabs and at ten times that.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range []struct {
		name string
		of   func(tabs int) modeltest.Shape
	}{
		{"one window", func(tabs int) modeltest.Shape { return modeltest.Shape{Tabs: tabs, Windows: 1, Groups: 4} }},
		{"many windows", func(tabs int) modeltest.Shape {
			return modeltest.Shape{Tabs: tabs, Windows: tabs / 100, Groups: tabs / 20}
		}},
	} {
		b.Run(shape.name, func(b *testing.B) {
			small, large := feed(b, shape.of(1000)), feed(b, shape.of(10_000))
			for _, c := range [][2]string{
				{"list", "example"}, {"list --json", "groupTitle"}, {"list resume older:3d", "Résumé"}, {"list is:duplicate", "example"}, {"groups", "Window"}, {"windows", "Window"},
				{"focus 1000000007 --dry-run", "show"}, {"close -q e --dry-run", "tabs.remove"}, {"group -q report --title R --dry-run", "tabs.group"},
				{"ungroup -q e --dry-run", "tabs.ungroup"}, {"move -q report --window new --dry-run", "windows.create"}, {"pin -q report --dry-run", "pin"},
				{"mute -q e --dry-run", "mute"}, {"sleep -q e --dry-run", "tabs.discard"}, {"duplicate -q report --dry-run", "tabs.duplicate"},
				{"sort -q e --by title --dry-run", "tabs.move"}, {"sort -q e --dry-run", "tabs.move"}, {"dedupe --dry-run", "tabs.remove"}, {"tidy --dry-run", "Reports"},
				{"tidy --by-site --dry-run", "example.org"}, {"merge --dry-run", "erge"}, {"edit --dry-run", "tabs.move"},
				{"layout save all", "Saved"}, {"layout restore all --dry-run", "open already"}, {"layout diff all", "0 missing"}, {"layout export all --format html", "HREF"},
			} {
				run := func(f fed) func() time.Duration {
					return func() time.Duration {
						cmd := f.Command(anys(strings.Fields(c[0]))...)
						cmd.Env = append(cmd.Env, editor(b)...)
						return process(b, cmd, c[1])
					}
				}
				growth(strings.TrimSuffix(c[0], " --dry-run")+", "+shape.name, sample(7, run(small), run(large)))
			}
		})
	}
}

func growth(work string, t []times) {
	ratio := float64(t[1].median()) / float64(t[0].median())
	target(work, ms(t[1].median()), fmt.Sprintf("%.1fx the time of a tenth of the tabs (%s); target 12x", ratio, ms(t[0].median())), ratio <= 12)
}

func BenchmarkImport(b *testing.B) {
	w := browsertest.New(b, nil)
	for _, format := range formats.ExportFormats() {
		importing := func(tabs int) func() time.Duration {
			browser, path := modeltest.Generate(browsertest.Seed(b), modeltest.Shape{Tabs: tabs, Windows: tabs / 100, Groups: tabs / 25}), filepath.Join(b.TempDir(), "export")
			file, err := os.Create(path)
			browsertest.Must(b, err)
			defer file.Close()
			browsertest.Must(b, formats.Export(file, layout.Capture(browser, slices.Collect(browser.Tabs())), format))
			return command(b, w, fmt.Sprint("Read ", tabs, " tabs"), "layout", "import", path, "--name", "imported")
		}
		growth(fmt.Sprintf("layout import of 5000 tabs, %s", format), sample(7, importing(500), importing(5000)))
	}
}

// BenchmarkLocalKeys times keys that stay in the UI at 10,000 tabs, beside fzf on the same lines.
func BenchmarkLocalKeys(b *testing.B) {
	f := feed(b, modeltest.Shape{Tabs: 10_000, Windows: 20, Groups: 300})
	lines := f.Run(b, "list", "--columns", "title,url").Out
	baseline := search(func() screen {
		finder := exec.Command("fzf")
		finder.Stdin = strings.NewReader(lines)
		return open(b, finder, "10000/10000")
	})

	ui := openUI(b, f.World)
	defer ui.quit()
	report := func(work string, t times) {
		faster("key to screen, "+work, t, baseline, "fzf's filter", 2)
		target("key to screen, "+work+", p99", ms(t.at(99)), "target 8 ms", t.at(99) < 8*time.Millisecond)
	}
	typed := func(opener string) times {
		return search(func() screen {
			s := openUI(b, f.World)
			s.rehearse([]string{opener})
			return s
		})
	}
	report("cursor", ui.repeat("j", "k"))
	report("half a page", ui.repeat("ctrl+d", "ctrl+u"))
	report("mark all", ui.repeat("ctrl+a", "esc"))
	report("fold all", ui.repeat("-", "+"))
	report("filter", typed("/"))
	report("finder", typed("f"))
	ui.Press("g", "j", "j", "m")
	report("move mode", ui.repeat("j", "k"))
	ui.Press("esc")
	mib, _ := usage(b, ui.cmd.Process.Pid)
	target("UI memory, 10000 tabs", fmt.Sprintf("%.1f MiB", mib), "target 60 MiB", mib < 60)

	stop := f.storm(2000)
	defer stop()
	report("cursor, 2000 events/s", ui.repeat("j", "k"))
	shown, n := *f.browser.Windows[0].Tabs[2], 0
	t := sample(200, func() time.Duration {
		n++
		time.Sleep(typing)
		return timed(func() {
			f.Retitle(shown, fmt.Sprintf("mark %d.", n))
			ui.Sees(fmt.Sprintf("mark %d.", n))
		})
	})[0]
	target("event at the hub to screen, 2000 events/s, p95", ms(t.at(95)), "median "+ms(t.median())+"; target 10 ms", t.at(95) < 10*time.Millisecond)
}

// storm retitles tabs that are off screen at a steady rate, until it is stopped.
func (f fed) storm(perSecond int) (stop func()) {
	tabs, done := slices.Collect(f.browser.Tabs())[100:], make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		tick := time.NewTicker(time.Millisecond)
		defer tick.Stop()
		for start, sent := time.Now(), 0; ; {
			select {
			case <-done:
				return
			case <-tick.C:
			}
			for ; float64(sent) < time.Since(start).Seconds()*float64(perSecond); sent++ {
				f.Retitle(*tabs[sent*7%len(tabs)], fmt.Sprint("Inbox ", sent))
			}
		}
	})
	return func() { close(done); running.Wait() }
}

func BenchmarkAMillionEvents(b *testing.B) {
	f := feed(b, modeltest.Shape{Tabs: 1000, Windows: 5, Groups: 40})
	ui, hub, tabs := openUI(b, f.World), hubPID(b, f.World), slices.Collect(f.browser.Tabs())
	defer ui.quit()
	var hubs, uis []float64
	took := timed(func() {
		for sent := 1; sent <= 1_000_000; sent++ {
			if f.Retitle(*tabs[100+sent%900], fmt.Sprint("Inbox ", sent)); sent%2000 == 0 {
				f.Retitle(*tabs[1], fmt.Sprintf("mark %d.", sent))
				ui.Sees(fmt.Sprintf("mark %d.", sent))
			}
			if sent%20_000 == 0 {
				ofHub, _ := usage(b, hub)
				ofUI, _ := usage(b, ui.cmd.Process.Pid)
				hubs, uis = append(hubs, ofHub), append(uis, ofUI)
			}
		}
	})
	row("a million events through the hub to the screen", ms(took), "")
	for name, mib := range map[string][]float64{"hub": hubs, "UI": uis} {
		// Medians, because memory rises and falls with each garbage collection.
		early, late := slices.Sorted(slices.Values(mib[:10]))[5], slices.Sorted(slices.Values(mib[len(mib)-10:]))[5]
		target(name+" memory in the last fifth of them", fmt.Sprintf("%.1f MiB", late), fmt.Sprintf("%.1f MiB in the first; target flat (within 10%%)", early), late < 1.1*early)
	}
}
