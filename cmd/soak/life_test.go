//go:build unix

package soak

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model"
)

// life is one person's browser over many days. Every page has a name of its own and
// is opened once, so it is either open, lost (and then must be able to come back),
// or gone by the person's own hand (and then must not).
type life struct {
	*browsertest.World
	t      *testing.T
	random *rand.Rand
	relay  *browsertest.Relay
	serial int
	diary  []string

	// kept holds the pages that the person has opened and not closed, and gone the others.
	kept, gone map[string]bool
	// typed has the id of the tab that holds each page's typed text.
	typed map[string]model.TabID
	// pins says how the person last left each page that they pinned or unpinned.
	pins      map[string]bool
	signedOut atomic.Bool
}

func TestAWholeLife(t *testing.T) {
	w := browsertest.New(t, nil)
	l := &life{
		World: w, t: t, random: rand.New(rand.NewPCG(browsertest.Seed(t), 12)), relay: w.Relay(t),
		kept: map[string]bool{}, gone: map[string]bool{}, typed: map[string]model.TabID{}, pins: map[string]bool{},
	}
	defer func() {
		if t.Failed() {
			t.Logf("the last steps:\n%s", strings.Join(l.diary[max(0, len(l.diary)-40):], "\n"))
		}
	}()
	w.KeepStorage().Start(t).Connected(t, 1).Arrange(t, "home")
	l.kept["home"] = true
	steps := []func(){
		l.opens, l.opens, l.types, l.types, l.navigates, l.pinsATab, l.closesATab, l.closesAWindow, l.idles,
		l.closes, l.closes, l.sleeps, l.stashes, l.pressesKeys, l.arranges, l.arranges, l.killsTheHub, l.restarts, l.restarts,
	}
	length, _ := time.ParseDuration(os.Getenv("TABTILLER_SOAK"))
	round := 0
	for end := time.Now().Add(length); round < 3 || time.Now().Before(end); round++ {
		l.random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
		for _, step := range steps {
			for len(l.kept) < 12 {
				l.opens()
			}
			step()
			l.check()
		}
	}
	t.Logf("%d rounds of %d steps", round, len(steps))
}

func (l *life) note(format string, args ...any) {
	l.diary = append(l.diary, fmt.Sprintf(format, args...))
}

// open asks Chrome for the tabs by the names of their pages. A tab at the login
// page counts as the page that sent it there.
func (l *life) open() map[string][]*model.Tab {
	tabs := map[string][]*model.Tab{}
	for t := range l.Truth(l.t).Tabs() {
		if address, err := url.Parse(t.Address()); err == nil && model.Web(t.Address()) {
			name := cmp.Or(address.Query().Get("for"), address.Path[1:])
			tabs[name] = append(tabs[name], t)
		}
	}
	return tabs
}

func (l *life) missing() (names []string) {
	open := l.open()
	for _, name := range slices.Sorted(maps.Keys(l.kept)) {
		if open[name] == nil {
			names = append(names, name)
		}
	}
	return names
}

// check holds the three laws. What tabtiller or a crash took has been asked back by now.
func (l *life) check() {
	t := l.t
	l.Connected(t, 1).Loaded(t)
	l.Mirrored(t)
	if missing := l.missing(); missing != nil {
		t.Fatalf("a page was lost: %v", missing)
	}
	open := l.open()
	for name, tabs := range open {
		if l.gone[name] {
			t.Fatalf("%s was put back, although the person had closed it", name)
		}
		if len(tabs) > 1 {
			t.Fatalf("%s is open %d times", name, len(tabs))
		}
		if pinned, set := l.pins[name]; set && tabs[0].Pinned != pinned {
			t.Fatalf("the pin that the person set on %s was put back", name)
		}
	}
	for name, id := range l.typed {
		var text string
		if tab := open[name][0]; tab.ID == id {
			l.Detach(t, l.InPage(t, &text, name, "field.value"))
		}
		if text != "words" {
			t.Fatalf("the text that was typed into %s was dropped", name)
		}
	}
}

// pick returns one of the person's pages that passes a test, or "". The page
// "home" is never picked, so that the browser keeps a window.
func (l *life) pick(test func(name string, tab *model.Tab) bool) (string, *model.Tab) {
	open := l.open()
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(l.kept)), func(name string) bool {
		return name == "home" || open[name] == nil || !test(name, open[name][0])
	})
	roll := l.random.IntN(1 << 20)
	if len(names) == 0 {
		return "", nil
	}
	name := names[roll%len(names)]
	return name, open[name][0]
}

func anyTab(string, *model.Tab) bool { return true }

// newPage names a page. Those of the wiki send whoever is signed out to a login page.
func (l *life) newPage() string {
	l.serial++
	name := fmt.Sprint([]string{"draft", "page", "wiki"}[l.serial%3], l.random.IntN(900)+100, "-", l.serial)
	if strings.HasPrefix(name, "wiki") {
		l.Handle(name, func(w http.ResponseWriter, r *http.Request) {
			if l.signedOut.Load() {
				http.Redirect(w, r, "/login?for="+name, http.StatusFound)
			}
		})
	}
	l.kept[name] = true
	return name
}

func (l *life) forget(name string) {
	l.gone[name] = true
	delete(l.kept, name)
	delete(l.typed, name)
	delete(l.pins, name)
}
