package bench

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/modeltest"
)

// prose returns a source of text whose words are as unevenly common as a language's.
func prose(seed uint64) (words []string, text func(size int) string) {
	random := rand.New(rand.NewPCG(seed, 1))
	syllables := strings.Fields("a an ar at be co de di e en er es i in is it la le li ma me mo ne no o on or pa pe ra re ri ro se st ta te th ti to u un ve é")
	words = make([]string, 50_000)
	for i := range words {
		for range 1 + min(3, i/40) + random.IntN(2) {
			words[i] += syllables[random.IntN(len(syllables))]
		}
	}
	ranks := rand.NewZipf(random, 1.05, 2, uint64(len(words)-1))
	return words, func(size int) string {
		var text strings.Builder
		for text.Len() < size {
			text.WriteString("The")
			for range 5 + random.IntN(20) {
				text.WriteString(" " + words[ranks.Uint64()])
			}
			text.WriteString([]string{". ", ". ", ".\n"}[random.IntN(3)])
		}
		return text.String()
	}
}

// fillArchive gives a world, before its hub starts, closed tabs of the last 80 days. It returns
// their titles and URLs as lines.
func fillArchive(b *testing.B, w *browsertest.World, size int) (lines string) {
	closed := modeltest.Generate(browsertest.Seed(b)+1, modeltest.Shape{Tabs: size, Windows: size / 100, Groups: size / 25})
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	browsertest.Must(b, encoder.Encode(store.Current))
	closed.ID, closed.Run = "0f0e6a0c-5c5d-4a53-9d6b-6f1f6f0a7a11", "7be1d1a2-0a57-4a0e-8f0d-1d6f4c3b2a90"
	for i, t := range slices.Collect(closed.Tabs()) {
		t.URL = strings.Replace(t.URL, "://", "://old.", 1)
		// At noon of whole days back, so that no age on the screen changes meanwhile.
		at := time.Now().Add(-12*time.Hour).AddDate(0, 0, 80*i/size-80)
		browsertest.Must(b, encoder.Encode(intent.Closing(closed, t, at)))
	}
	browsertest.Must(b, store.WriteFile(w.Paths.Archive(), file.Bytes()))
	return linesOf(closed)
}

func linesOf(browser *model.Browser) string {
	var lines strings.Builder
	for t := range browser.Tabs() {
		lines.WriteString(t.Title + "\t" + t.URL + "\n")
	}
	return lines.String()
}

// hoard is a hub with a tenth of 1,000 open pages of 20 kB, 5,000 saved tabs and 100,000
// closed ones for each of its tenths.
type hoard struct {
	*browsertest.World
	// lines has every title and URL, and folder a file for each page's text.
	lines, folder string
	words         []string
	textBytes     int
}

func newHoard(b *testing.B, tenths int) hoard {
	seed := browsertest.Seed(b)
	h := hoard{World: browsertest.New(b, nil), folder: b.TempDir()}
	open := modeltest.Generate(seed, modeltest.Shape{Tabs: 100 * tenths, Windows: 5, Groups: 4 * tenths})
	h.lines = linesOf(open) + fillArchive(b, h.World, 10_000*tenths)
	for i := range 5 * tenths {
		saved := modeltest.Generate(seed+2+uint64(i), modeltest.Shape{Tabs: 100, Windows: 2, Groups: 4})
		l := layout.Capture(saved, slices.Collect(saved.Tabs()))
		l.Name = fmt.Sprint("Layout ", i)
		browsertest.Must(b, h.Client.Library().Save(l))
		h.lines += linesOf(saved)
	}
	var text func(int) string
	h.words, text = prose(seed)
	texts := map[model.TabID]wire.PageText{}
	for t := range open.Tabs() {
		page := make(wire.PageText, 1)
		page[0].URL, page[0].Text = t.URL, text(20_000)
		texts[t.ID] = page
		h.textBytes += len(page[0].Text)
		browsertest.Must(b, os.WriteFile(filepath.Join(h.folder, fmt.Sprint(t.ID)), []byte(page[0].Text), 0o600))
	}
	h.Connected(b, 0).FeedPages(b, open, wire.Protocol, texts)
	h.Connected(b, 1)
	browsertest.Eventually(b, func() error {
		if r := h.Run(b, "list", "text:the"); r.Err != "" {
			return errors.New(r.Err)
		}
		return nil
	})
	return h
}

// BenchmarkFinding times searches of pages' text and of a large archive.
func BenchmarkFinding(b *testing.B) {
	h := newHoard(b, 10)
	b.Run("text", h.text)
	b.Run("commands", h.commands)
	b.Run("keys", h.keys)
}

func (h hoard) text(b *testing.B) {
	hub := hubPID(b, h.World)
	time.Sleep(5 * time.Second)
	mib, _ := usage(b, hub)
	allowed := 30 + 1.5*float64(h.textBytes)/(1<<20)
	target("hub memory, 1000 pages of 20 kB, 100000 closed tabs", fmt.Sprintf("%.1f MiB", mib), fmt.Sprintf("target %.1f MiB", allowed), mib < allowed)

	for _, rank := range []int{60, 2000, 30_000} {
		// Each run takes another word of about that rank that some page has.
		var ours, theirs []func() time.Duration
		for _, word := range h.words[rank:] {
			if exec.Command("rg", "-qF", word, h.folder).Run() == nil {
				ours = append(ours, command(b, h.World, "example", "list", "text:"+word))
				theirs = append(theirs, func() time.Duration { return process(b, exec.Command("rg", "-liF", word, h.folder), h.folder) })
			}
			if len(ours) == 41 {
				break
			}
		}
		work := fmt.Sprint("list text:, 1000 pages, words of rank ", rank)
		faster(work, slices.Concat(sample(1, ours...)...), slices.Concat(sample(1, theirs...)...), "ripgrep", 2)
	}
	row("list of those tabs, with no query", ms(sample(41, command(b, h.World, "example", "list"))[0].median()), "")
}

func (h hoard) commands(b *testing.B) {
	cold := command(b, h.World, "closed:", "find", "old", "kernel", "77", "--limit", 20)()
	mib, _ := usage(b, hubPID(b, h.World))
	row("the first find, which reads 100000 closed tabs", ms(cold), fmt.Sprintf("the hub then has %.0f MiB, for two minutes", mib))
	small := newHoard(b, 1)
	for _, search := range []string{"old kernel 77", "site:old.video.example older:70d", "text:" + h.words[2000], "old krnl"} {
		run := func(h hoard) func() time.Duration {
			return command(b, h.World, ":", "find", "--limit=20", search)
		}
		growth("find "+search+", 106000 tabs", sample(11, run(small), run(h)))
	}
	var found wire.Found
	row("Go client Find, 106000 tabs", ms(sample(21, func() time.Duration {
		return timed(func() { found, _ = h.Client.Find(b.Context(), wire.Search{Query: "old kernel 77", Limit: 20}) })
	})[0].median()), fmt.Sprint(len(found.Results), " results"))
	row("history --closed, 100000 closed tabs", ms(sample(5, command(b, h.World, "", "history", "--closed"))[0].median()), "")
	row("forget, listing, 100000 closed tabs", ms(command(b, h.World, "99999", "forget", "99999")()), "")
}

func (h hoard) keys(b *testing.B) {
	lines := strings.Count(h.lines, "\n")
	for _, kind := range []struct{ name, words string }{
		{"words of open tabs", "report kernel invoice docs garden weekly budget travel"},
		{"words of closed tabs only", "old.mail 77123 old.wiki 48151 old.code 90210 old.shop 31337"},
		{"words of no tab", "hinoki quartz zebra fjord"},
	} {
		baseline := searchFor(kind.words, func() screen {
			fzf := exec.Command("fzf")
			fzf.Stdin = strings.NewReader(h.lines)
			s := open(b, fzf, fmt.Sprintf("%d/%[1]d", lines))
			s.restTime = 300 * time.Millisecond
			return s
		})
		t := searchFor(kind.words, func() screen {
			s := openUI(b, h.World)
			s.restTime = 300 * time.Millisecond
			s.rehearse([]string{"f", "q", "q", "ctrl+w"})
			return s
		})
		faster("finder key, 106000 tabs, "+kind.name, t, baseline, "fzf", 2)
		target("finder key, "+kind.name+", p99", ms(t.at(99)), "target 16 ms", t.at(99) < 16*time.Millisecond)
	}
}

// BenchmarkReadingText measures the browser's processor time for reading pages, beside that
// for loading them. Each tab has a process, as in a person's browser.
func BenchmarkReadingText(b *testing.B) {
	const pages = 40
	w := browsertest.New(b, nil)
	w.Launch.Args = nil
	_, text := prose(browsertest.Seed(b))
	var scene []string
	for i := range pages {
		markup := `<!doctype html><title>Article</title><link rel="icon" href="data:,"><nav><ul>`
		markup += strings.Repeat(`<li><a href="/x"><span>Section</span></a></li>`, 100) + "</ul></nav>"
		for paragraph := range strings.Lines(text(20_000)) {
			markup += "<div><p>" + strings.ReplaceAll(html.EscapeString(paragraph), "The ", `<a href="/y">The</a> `) + "</p></div>"
		}
		w.Page(fmt.Sprint("article", i), markup)
		scene = append(scene, fmt.Sprintf("article%d@site%[1]d", i))
	}
	browsertest.Must(b, os.WriteFile(w.Paths.Config, []byte(`page_text = "off"`), 0o600))
	w.Start(b).Connected(b, 1)
	cost := func(work func()) time.Duration {
		before := browserTime(b, w)
		work()
		time.Sleep(4 * time.Second)
		return browserTime(b, w) - before
	}
	cost(func() {})
	loading := cost(func() { w.Arrange(b, strings.Join(scene, " ")) })
	time.Sleep(20 * time.Second)
	idle := cost(func() {})
	reading := cost(func() {
		browsertest.Must(b, os.Remove(w.Paths.Config))
		if r := w.Run(b, "list", "text:section"); strings.Count(r.Out, "\n") != pages {
			b.Fatal(r.Err)
		}
	}) - idle
	share := 100 * float64(reading) / float64(loading)
	target("the browser's time to read a page", ms(reading/pages), fmt.Sprintf("%.1f%% of loading it (%s); target 5%%", share, ms(loading/pages)), share < 5)
	row("the browser's time in 4 idle seconds", ms(cost(func() {})), ms(idle)+` with page_text = "off"`)
}

// browserTime is the processor time that the browser's processes have had.
func browserTime(b *testing.B, w *browsertest.World) (total time.Duration) {
	var all struct{ ProcessInfo []struct{ ID int } }
	browsertest.Must(b, w.Browser.CDP(b.Context(), "", "SystemInfo.getProcessInfo", nil, &all))
	for _, process := range all.ProcessInfo {
		_, cpu := usage(b, process.ID)
		total += cpu
	}
	return total
}
