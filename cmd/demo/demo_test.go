package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge/launch"
	"github.com/tabtiller/tabtiller/cmd/demo/week"
)

// worker makes calls straight in an extension's service worker.
type worker struct{ *launch.Browser }

func (w worker) Call(ctx context.Context, method string, args ...any) (result json.RawMessage, err error) {
	list, err := json.Marshal(args)
	if err == nil {
		err = w.EvalInWorker(ctx, w.ExtensionIDs[0], fmt.Sprintf("chrome.%s(...%s)", method, list), &result)
	}
	return result, err
}

func serve(t *testing.T) *Sites {
	sites, err := Serve()
	must(t, err)
	t.Cleanup(func() { sites.Close() })
	return sites
}

func TestPopulateBuildsTheScene(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	browser, err := launch.Start(ctx, launch.Options{
		ProfileDir: t.TempDir(), Extensions: []string{"../../bridge/launch/testdata/extension"}, Headless: true,
		Args: BrowserArgs(),
	})
	must(t, err)
	defer browser.Kill()

	const n = 42 // the default scene and a few more
	sites, done := serve(t), 0
	must(t, Populate(ctx, worker{browser}, sites, n, func(d, total int) {
		if done++; d != done || total != n {
			t.Errorf("progress call %d was %d of %d", done, d, total)
		}
	}))
	if done != n {
		t.Errorf("progress ended at %d", done)
	}

	var got [][]struct {
		URL, Title                string
		Pinned, Active, Discarded bool
		Group                     group
	}
	must(t, browser.EvalInWorker(ctx, browser.ExtensionIDs[0], `(async () => {
		const groups = await chrome.tabGroups.query({}), windows = await chrome.windows.getAll({populate: true});
		return windows.sort((a, b) => a.id - b.id).map(w => w.tabs.map(t => ({...t, group: groups.find(g => g.id === t.groupId)})));
	})()`, &got))
	scene := sites.scene(n)
	if len(got) != len(scene) || len(slices.Concat(got...)) != n {
		t.Fatalf("the browser has %+v", got)
	}
	for w, window := range scene {
		for i, want := range window {
			tab := got[w][i]
			if want.group == nil {
				want.group = &group{}
			}
			if tab.URL != sites.URL(want.ref) || tab.Pinned != want.pinned || tab.Discarded != want.asleep ||
				tab.Group != *want.group || want.active && !tab.Active || !isTitle(sites, want.ref, tab.Title) {
				t.Errorf("window %d, tab %d is %+v, want %+v", w, i, tab, want)
			}
		}
	}

	must(t, browser.EvalInWorker(ctx, browser.ExtensionIDs[0], `new Promise(changed =>
		chrome.tabs.onUpdated.addListener((id, change) => change.title && changed()))`, nil))
}

// isTitle reports whether the page goes by that title.
func isTitle(sites *Sites, ref, title string) bool {
	address, _ := url.Parse(sites.URL(ref))
	if slices.ContainsFunc(sites.week, func(t week.Tab) bool { return weekRef(t) == ref && t.Title == title }) {
		return true
	}
	return slices.ContainsFunc(sites.sites, func(s site) bool {
		p, ok := s.page(address.Path)
		return ok && s.Host+".localhost" == address.Hostname() && (p.Title == title || slices.Contains(p.Live, title))
	})
}

func TestSceneHasTheTabsAskedFor(t *testing.T) {
	sites := serve(t)
	for n, wantWindows := range map[int]int{1: 1, 17: 1, 18: 2, 36: 3, 37: 3, 76: 4, 1000: 6} {
		scene := sites.scene(n)
		if got := len(slices.Concat(scene...)); got != n || len(scene) != wantWindows {
			t.Errorf("scene(%d) has %d tabs in %d windows, want %d windows", n, got, len(scene), wantWindows)
		}
		if slices.ContainsFunc(scene, func(tabs []tab) bool { return len(tabs) == 0 || tabs[0].asleep }) {
			t.Errorf("scene(%d) has a window with nothing to show", n)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
