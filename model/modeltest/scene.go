package modeltest

import (
	"strings"

	"github.com/tabtiller/tabtiller/model"
)

// The ids of a Scene's first window and first group. The others count up from them.
const (
	FirstWindow model.WindowID = 2001
	FirstGroup  model.GroupID  = 501
)

// Scene returns the browser that one line describes:
//
//	^a *b [Work: c d] | e@docs [Trip/red/collapsed: f]
//
// Each letter is a tab, and is also its title and its id, so 'a' is a TabID. Tab a
// shows https://a.example/, and e@docs shows https://docs.example/. A ^ pins a tab, and
// a * makes it the active one instead of the window's first. Brackets are groups, blue
// unless a colour is given, and | divides windows. The first window has the focus.
func Scene(scene string) *model.Browser {
	b := &model.Browser{ID: "scene", Run: "run", Name: "Scene", LastFocused: FirstWindow}
	var windows []*model.Window
	for i, strip := range strings.Split(scene, "|") {
		w := &model.Window{ID: FirstWindow + model.WindowID(i), Type: "normal", Focused: i == 0}
		// Every second piece lies between brackets.
		for n, piece := range strings.Split(strings.ReplaceAll(strip, "]", "["), "[") {
			group := model.NoGroup
			if n%2 == 1 {
				var head string
				head, piece, _ = strings.Cut(piece, ":")
				group = FirstGroup + model.GroupID(len(b.Groups))
				b.SetGroup(&model.Group{ID: group, WindowID: w.ID, Look: sceneLook(head)})
			}
			for word := range strings.FieldsSeq(piece) {
				w.Tabs = append(w.Tabs, sceneTab(word, w.ID, group))
			}
		}
		if !strings.Contains(strip, "*") {
			w.Tabs[0].Active = true
		}
		windows = append(windows, w)
	}
	b.SetWindows(windows)
	return b
}

// Tabs returns the ids of a Scene's tabs, given their letters.
func Tabs(letters string) (ids []model.TabID) {
	for _, letter := range letters {
		ids = append(ids, model.TabID(letter))
	}
	return ids
}

func sceneLook(head string) model.Look {
	parts := append(strings.Split(head, "/"), "blue", "")
	return model.Look{Title: parts[0], Color: model.Color(parts[1]), Collapsed: parts[2] == "collapsed"}
}

func sceneTab(word string, window model.WindowID, group model.GroupID) *model.Tab {
	letter, site, hasSite := strings.Cut(strings.TrimLeft(word, "^*"), "@")
	if !hasSite {
		site = letter
	}
	return &model.Tab{
		ID: model.TabID(letter[0]), WindowID: window, GroupID: group,
		Title: letter, URL: "https://" + site + ".example/", Status: "complete",
		Pinned: strings.Contains(word, "^"), Active: strings.Contains(word, "*"),
	}
}
