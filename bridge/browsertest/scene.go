package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/model"
)

// A scene is a whole browser in one line:
//
//	^mail a [Research: b *c] d | e@docs [Trip/red/collapsed: f]
//
// Words are pages (see Site.Address), ^ pins a tab and * shows it, brackets
// are groups, and | divides windows, oldest first.

type sceneTab struct {
	URL    string `json:"url"`
	Pinned bool   `json:"pinned"`
	Active bool   `json:"active"`
	Group  int    `json:"group"` // counts from 1
}

// Arrange replaces all the browser's windows with a scene, and waits until its
// pages have loaded and the mirror agrees. The first window has the focus.
func (w *World) Arrange(tb testing.TB, scene string) *World {
	tb.Helper()
	var windows [][]sceneTab
	looks := []model.Look{}
	for strip := range strings.SplitSeq(scene, "|") {
		var tabs []sceneTab
		for i, run := range strings.Split(strings.ReplaceAll(strip, "]", "["), "[") {
			group := 0
			if head, names, _ := strings.Cut(run, ":"); i%2 == 1 {
				parts := append(strings.Split(head, "/"), "blue", "")
				looks = append(looks, model.Look{Title: parts[0], Color: model.Color(parts[1]), Collapsed: parts[2] == "collapsed"})
				run = names
				group = len(looks)
			}
			for word := range strings.FieldsSeq(run) {
				tabs = append(tabs, sceneTab{w.Address(strings.TrimLeft(word, "^*")), strings.Contains(word, "^"), strings.Contains(word, "*"), group})
			}
		}
		windows = append(windows, tabs)
	}
	w.Chrome(tb, nil, `
		const [windows, looks, old, made] = [%s, %s, await chrome.tabs.query({}), []];
		for (const tabs of windows) {
			const window = await chrome.windows.create({url: tabs.map((t) => t.url), focused: false});
			const ids = window.tabs.map((t) => t.id);
			made.push(window.id);
			await chrome.tabs.update(ids[Math.max(0, tabs.findIndex((t) => t.active))], {active: true});
			for (const [i, tab] of tabs.entries()) if (tab.pinned) await chrome.tabs.update(ids[i], {pinned: true});
			for (const [i, look] of looks.entries()) {
				const tabIds = ids.filter((_, j) => tabs[j].group === i + 1);
				if (tabIds.length) await chrome.tabGroups.update(await chrome.tabs.group({tabIds, createProperties: {windowId: window.id}}), look);
			}
		}
		if (old.length) await chrome.tabs.remove(old.map((t) => t.id));
		await chrome.windows.update(made[0], {focused: true});`, windows, looks)
	w.Loaded(tb)
	w.Mirrored(tb)
	return w
}

// Loaded waits until no tab is loading.
func (w *World) Loaded(tb testing.TB) {
	tb.Helper()
	Eventually(tb, func() error {
		for t := range w.Truth(tb).Tabs() {
			if t.Loading() {
				return fmt.Errorf("%s is still loading", t.Address())
			}
		}
		return nil
	})
}

// Is waits until Chrome itself says that it is in a scene. Colours and
// collapsing count only if the scene has a /, and active tabs only if it has a *.
func (w *World) Is(tb testing.TB, scene string) {
	tb.Helper()
	looks := false
	for _, rest := range strings.Split(scene, "[")[1:] {
		head, _, _ := strings.Cut(rest, ":")
		looks = looks || strings.Contains(head, "/")
	}
	Eventually(tb, func() error {
		if have := Scene(w.Truth(tb), looks, strings.Contains(scene, "*")); have != scene {
			return fmt.Errorf("the browser is\n\t%s\nand should be\n\t%s", have, scene)
		}
		return nil
	})
}

// Scene writes a browser as a scene.
func Scene(b *model.Browser, looks, active bool) string {
	var strips []string
	for _, w := range b.Windows {
		var words []string
		for i, t := range w.Tabs {
			word := nameOf(t)
			if t.Active && active {
				word = "*" + word
			}
			if t.Pinned {
				word = "^" + word
			}
			g := b.Groups[t.GroupID]
			if g != nil && (i == 0 || w.Tabs[i-1].GroupID != g.ID) {
				head := g.Title
				if looks {
					head += "/" + string(g.Color) + map[bool]string{true: "/collapsed"}[g.Collapsed]
				}
				word = "[" + head + ": " + word
			}
			if g != nil && (i == len(w.Tabs)-1 || w.Tabs[i+1].GroupID != g.ID) {
				word += "]"
			}
			words = append(words, word)
		}
		strips = append(strips, strings.Join(words, " "))
	}
	return strings.Join(strips, " | ")
}
