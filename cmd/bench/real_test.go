package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/modeltest"
)

// stage is a real browser full of sleeping tabs.
type stage struct {
	*browsertest.World
	size int
	// live is the id of a tab whose page is awake.
	live model.TabID
}

func (s stage) name(work string) string { return fmt.Sprintf("%s, %d tabs", work, s.size) }

// loose returns the first window's tabs that are in no group, pinned or in front.
func (s stage) loose(b *testing.B) []model.TabID {
	return model.IDs(slices.DeleteFunc(s.Truth(b).Windows[0].Tabs, func(t *model.Tab) bool { return t.GroupID != model.NoGroup || t.Pinned || t.Active }))
}

// generated returns a layout of varied pages that the world's site serves.
func generated(b *testing.B, w *browsertest.World, size int) layout.Layout {
	shape := modeltest.Generate(browsertest.Seed(b), modeltest.Shape{Tabs: size, Windows: max(2, size/200), Groups: size / 25})
	for t := range shape.Tabs() {
		_, search, _ := strings.Cut(t.URL, "?")
		t.URL = strings.TrimSuffix(w.Address(url.PathEscape(t.Title)+"@"+strings.Split(t.Text().Host, ".")[0])+"?"+search, "?")
	}
	l := layout.Capture(shape, slices.Collect(shape.Tabs()))
	l.Name = "bench"
	return l
}

func BenchmarkRealBrowser(b *testing.B) {
	for _, size := range []int{50, 1000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			s := stage{World: browsertest.New(b, nil).Start(b).Connected(b, 1), size: size}
			browsertest.Must(b, os.WriteFile(s.Paths.Config, []byte(rules), 0o600))
			browsertest.Must(b, s.Client.Library().Save(generated(b, s.World, size)))
			blank := s.ID(b, "about:blank")
			row(s.name("layout restore"), ms(command(b, s.World, fmt.Sprint("opened ", size), "layout", "restore", "bench")()), "")
			s.Run(b, "close", blank)
			s.Run(b, "focus", s.Truth(b).Windows[0].Tabs[0].ID)
			s.Loaded(b)
			s.live = s.Truth(b).Windows[0].Tabs[0].ID
			for _, part := range []struct {
				name string
				run  func(*testing.B)
			}{
				{"reading", s.reading}, {"idle", s.idle}, {"native", s.besideChrome}, {"commands", s.commands}, {"pages", s.pages},
				{"keys", s.keys}, {"client", s.goClient}, {"mcp", s.mcp}, {"js", s.javascript}, {"cold", s.cold},
			} {
				b.Run(part.name, part.run)
			}
		})
	}
}

func (s stage) reading(b *testing.B) {
	bare := filepath.Join(b.TempDir(), "bare")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", bare, "./testdata/bare")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	process(b, build, "")
	tabs := slices.Collect(s.Truth(b).Tabs())
	last := fmt.Sprint(tabs[len(tabs)-1].ID)
	t := sample(100, command(b, s.World, last, "list"), command(b, s.World, last, "list", "--json"), func() time.Duration { return process(b, exec.Command(bare), "bare") })
	asking := sample(40, command(b, s.World, last, "call", "tabs.query", "[{}]"))[0]
	if s.size < 1000 {
		within(s.name("list"), t[0], t[2], "a bare cobra program", 2*time.Millisecond)
		row(s.name("list --json"), ms(t[1].median()), "asking the browser takes "+ms(asking.median()))
	} else {
		faster(s.name("list"), t[0], asking, "asking the browser", 10)
		faster(s.name("list --json"), t[1], asking, "asking the browser", 5)
	}
	s.firstFrame(b)
}

// besideChrome times four changes beside the same native calls made inside the browser.
func (s stage) besideChrome(b *testing.B) {
	native := func(prepare, calls, cleanUp string, args ...any) func() time.Duration {
		return func() time.Duration {
			var millis float64
			s.Chrome(b, &millis, "const [a, b, c] = %s;"+prepare+"; const start = performance.now();"+calls+"; const took = performance.now() - start;"+cleanUp+"; return took", args)
			return time.Duration(millis * float64(time.Millisecond))
		}
	}
	// Each side starts on a browser that has finished drawing what the other did,
	// and whose worker has just been spoken to.
	calm := func(work func() time.Duration, undo bool) func() time.Duration {
		return func() time.Duration {
			s.calm(b)
			s.Chrome(b, nil, "")
			took := work()
			if undo {
				s.Run(b, "undo")
			}
			return took
		}
	}
	report := func(work string, t []times) { within(s.name(work), t[0], t[1], "Chrome alone", 5*time.Millisecond) }
	floor := sample(41, calm(command(b, s.World, `"os"`, "call", "runtime.getPlatformInfo"), false))[0]
	row(s.name("a call that does nothing, timed like these"), ms(floor.median()), "")
	loose, window := s.loose(b), s.Truth(b).Windows[0].ID

	other := strings.TrimSpace(s.Run(b, "open", s.Address("other"), "--window", window, "--wait", "load").Out)
	show := "await Promise.all([chrome.tabs.update(+a, {active: true}), chrome.windows.update(b, {focused: true})])"
	back := func(work func() time.Duration) func() time.Duration {
		return func() time.Duration { s.Run(b, "focus", s.live); return calm(work, false)() }
	}
	report("focus", sample(41, back(command(b, s.World, "Showed", "focus", other)), back(native("", show, "", other, window))))
	s.Run(b, "focus", s.live)
	s.Run(b, "undo")

	report("move", sample(41, calm(command(b, s.World, "Moved", "move", loose[0]), true),
		calm(native("const {index} = await chrome.tabs.get(a)", "await chrome.tabs.move(a, {index: -1})", "await chrome.tabs.move(a, {index})", loose[0]), false)))

	// Chrome gathers these itself, so a first grouping leaves them adjacent for the rest.
	block := loose[:min(50, len(loose))]
	grouping := append([]any{"group", "--title", "Bench"}, anys(block)...)
	s.Run(b, grouping...)
	s.Run(b, "ungroup", "--group", "Bench")
	report(fmt.Sprint("group ", len(block)), sample(41, calm(command(b, s.World, "Grouped", grouping...), true),
		calm(native("", `await chrome.tabGroups.update(await chrome.tabs.group({tabIds: a, createProperties: {windowId: b}}), {title: "Bench", color: "red"})`, "await chrome.tabs.ungroup(a)", block, window), false)))
	s.Run(b, "undo")
	s.Run(b, "undo")

	doomed := func(closing func(id string) func() time.Duration) func() time.Duration {
		return func() time.Duration {
			id := strings.TrimSpace(s.Run(b, "open", s.Address("doomed"), "--background", "--wait", "load").Out)
			return calm(closing(id), false)()
		}
	}
	report("close", sample(41,
		doomed(func(id string) func() time.Duration { return command(b, s.World, "Closed", "close", id) }),
		doomed(func(id string) func() time.Duration { return native("", "await chrome.tabs.remove(+a)", "", id) })))
}

// calm waits until the browser has stopped working.
func (s stage) calm(b *testing.B) {
	busy := func() (seconds float64) {
		var info struct{ ProcessInfo []struct{ CPUTime float64 } }
		browsertest.Must(b, s.Browser.CDP(b.Context(), "", "SystemInfo.getProcessInfo", nil, &info))
		for _, p := range info.ProcessInfo {
			seconds += p.CPUTime
		}
		return seconds
	}
	for before, tries := busy(), 0; tries < 40; tries++ {
		time.Sleep(50 * time.Millisecond)
		now := busy()
		if now-before < 0.015 {
			return
		}
		before = now
	}
}

// picture is the browser's windows, in any order: one that comes back is a new one.
func (s stage) picture(b *testing.B) []string {
	return slices.Sorted(strings.SplitSeq(browsertest.Scene(s.Truth(b), true, false), " | "))
}

func anys[T any](items []T) (converted []any) {
	for _, item := range items {
		converted = append(converted, item)
	}
	return converted
}

// commands times each change as a whole process, and its undoing.
func (s stage) commands(b *testing.B) {
	group, window := s.Truth(b).OrderedGroups()[0].Title, s.Truth(b).Windows[0].ID
	for _, c := range []struct {
		name string
		args func(tab model.TabID) []any
	}{
		{"pin", func(tab model.TabID) []any { return []any{"pin", tab} }},
		{"mute", func(tab model.TabID) []any { return []any{"mute", tab} }},
		{"set --color", func(model.TabID) []any { return []any{"set", "--group", group, "--color", "grey", "--collapsed"} }},
		{"set --window", func(model.TabID) []any { return []any{"set", "--window", window, "--title", "Bench"} }},
		{"ungroup", func(model.TabID) []any { return []any{"ungroup", "--group", group} }},
		{"move a group to a new window", func(model.TabID) []any { return []any{"move", "--group", group, "--window", "new"} }},
		{"open", func(model.TabID) []any { return []any{"open", s.Address("new"), "--background"} }},
		{"duplicate", func(model.TabID) []any { return []any{"duplicate", s.live} }},
		{"sort a window", func(model.TabID) []any { return []any{"sort", "--by", "title", "--window", window} }},
		{"tidy", func(model.TabID) []any { return []any{"tidy"} }},
		{"tidy --by-site", func(model.TabID) []any { return []any{"tidy", "--by-site"} }},
		{"merge", func(model.TabID) []any {
			return []any{"merge", "--window", s.Truth(b).Windows[1].Tabs[0].WindowID, "--to", window}
		}},
		{"edit", func(model.TabID) []any { return []any{"edit"} }},
		{"dedupe", func(model.TabID) []any { return []any{"dedupe"} }},
		{"layout stash of a group", func(model.TabID) []any { return []any{"layout", "stash", "stash", "--group", group} }},
	} {
		before := s.picture(b)
		t := sample(3, func() time.Duration {
			cmd := s.Command(append(c.args(s.loose(b)[0]), "--json")...)
			cmd.Env = append(cmd.Env, editor(b)...)
			s.calm(b)
			return process(b, cmd, `"undoable":true`)
		}, command(b, s.World, "Undid", "undo"))
		if !slices.Equal(s.picture(b), before) {
			b.Fatalf("%s and its undoing changed the browser", c.name)
		}
		row(s.name(c.name), ms(t[0].median()), "undo "+ms(t[1].median()))
	}
	var sorting struct{ Calls []struct{ Method string } }
	browsertest.Must(b, json.Unmarshal([]byte(s.Run(b, "sort", "--by", "title", "--window", window, "--dry-run", "--json").Out), &sorting))
	row(s.name("moves to sort a window"), fmt.Sprint(len(sorting.Calls)), fmt.Sprintf("of %d tabs; the planner's tests show that none is spare", len(s.Truth(b).Windows[0].Tabs)))

	t := sample(5, func() time.Duration { return command(b, s.World, "Reloaded", "reload", s.loose(b)[0])() },
		func() time.Duration { s.Loaded(b); return command(b, s.World, "to sleep", "sleep", s.loose(b)[0])() })
	row(s.name("reload"), ms(t[0].median()), "sleep "+ms(t[1].median()))
	s.each(b, [][]any{
		{"Saved", "layout", "save", "again"}, {"open besides", "layout", "diff", "bench"}, {"Closed", "history"}, {group, "groups"}, {"Window", "windows"},
	})
	s.Run(b, "layout", "save", "again")
	row(s.name("layout restore of what is open"), ms(sample(5, command(b, s.World, "open already", "layout", "restore", "again"))[0].median()), "")
}

// each times commands, given as the text that each must print and its arguments.
func (s stage) each(b *testing.B, commands [][]any) {
	var works []func() time.Duration
	for _, c := range commands {
		works = append(works, command(b, s.World, c[0].(string), c[1:]...))
	}
	for i, t := range sample(15, works...) {
		name := fmt.Sprint(commands[i][1])
		if name == "layout" || name == "session" {
			name += fmt.Sprint(" ", commands[i][2])
		}
		row(s.name(name), ms(t.median()), "")
	}
}

func (s stage) pages(b *testing.B) {
	s.each(b, [][]any{
		{`"os"`, "call", "runtime.getPlatformInfo"}, {"queryInfo", "describe", "tabs.query"}, {"localhost", "peek", s.live}, {"42", "eval", s.live, "6 * 7"},
		{"frameTree", "cdp", s.live, "Page.getFrameTree"}, {"Adopted", "adopt", s.live}, {"main", "session", "list"}, {"Released", "release", s.live},
	})
	t := sample(5, command(b, s.World, "", "open", s.Address("own"), "--session", "bench", "--background", "--wait", "load"), command(b, s.World, "", "session", "finish", "bench"),
		command(b, s.World, "", "with", s.Address("own"), "--", "true"))
	row(s.name("open --session --wait load"), ms(t[0].median()), "session finish "+ms(t[1].median())+"; with "+ms(t[2].median()))
}

func (s stage) cold(b *testing.B) {
	t := sample(7, func() time.Duration {
		s.Run(b, "bridge", "stop")
		// Out of step with the extension, which looks for the hub on a beat.
		time.Sleep(300*time.Millisecond + rand.N(250*time.Millisecond))
		return command(b, s.World, fmt.Sprint(s.live), "list")()
	})[0]
	target(s.name("first command after the hub was down"), ms(t.median()), "slowest "+ms(t.at(100))+"; target 1500 ms", t.at(100) < 1500*time.Millisecond)
}
