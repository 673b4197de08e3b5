package eventlog

import (
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/model"
)

func TestWords(t *testing.T) {
	type object = map[string]any
	b := &model.Browser{}
	b.SetWindows([]*model.Window{{ID: 1, Type: "normal", Tabs: []*model.Tab{{ID: 5, WindowID: 1, GroupID: 7, Title: "Inbox"}}}})
	b.SetGroup(&model.Group{ID: 7, WindowID: 1, Look: model.Look{Title: "Mail", Color: "red"}})
	updated := func(change object) model.Event { return model.NewEvent(model.TabUpdated, 5, change, object{}) }
	group := func(title string, color model.Color) model.Event {
		return model.NewEvent(model.GroupUpdated, model.Group{ID: 7, WindowID: 1, Look: model.Look{Title: title, Color: color}})
	}
	for want, e := range map[string]model.Event{
		"title: Inbox → Inbox (3)":           updated(object{"title": "Inbox (3)"}),
		"url: Inbox → me:***@example.com/":   updated(object{"url": "https://me:secret@example.com/", "status": "loading"}),
		"reload: Inbox":                      model.NewEvent(model.TabNavigated, model.Navigation{Tab: 5, How: "reload"}),
		"loaded: Inbox":                      updated(object{"status": "complete"}),
		"left: Inbox ← Mail":                 updated(object{"groupId": -1}),
		"asleep: Inbox":                      updated(object{"discarded": true}),
		"opened: New":                        model.NewEvent(model.TabCreated, model.Tab{ID: 6, Title: "New"}),
		"closed: Inbox":                      model.NewEvent(model.TabRemoved, 5, object{}),
		"shown: Inbox":                       model.NewEvent(model.TabActivated, object{"tabId": 5}),
		"moved: Inbox place 1 → 3":           model.NewEvent(model.TabMoved, 5, object{"fromIndex": 0, "toIndex": 2}),
		"moved: Inbox → Window 1":            model.NewEvent(model.TabAttached, 5, object{"newWindowId": 1}),
		"selected: 2 tabs in Window 1":       model.NewEvent(model.TabHighlighted, object{"windowId": 1, "tabIds": []int{5, 6}}),
		"group: Mail → Post":                 group("Post", "red"),
		"group: Mail red → blue":             group("Mail", "blue"),
		"window: Window 1 closed":            model.NewEvent(model.WindowRemoved, 1),
		"window: The browser lost the focus": model.NewEvent(model.WindowFocused, -1),
		"":                                   group("Mail", "red"),
	} {
		got := ""
		if r := FromEvent(e, b); r != nil {
			got = strings.TrimSpace(string(r.Kind) + ": " + r.Description().Subject + " " + r.Description().Detail)
		}
		if got != want {
			t.Errorf("%s reads %q, not %q", e.Name, got, want)
		}
	}
}
