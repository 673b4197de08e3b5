package intent_test

import (
	"reflect"
	"testing"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

func TestAMergedLabelSpeaksOfWhatChanged(t *testing.T) {
	var all intent.Outcome
	for _, c := range []struct {
		label   string
		changed bool
		want    string
	}{
		{"idle 1", false, "idle 1"}, {"idle 2", false, "idle 2"},
		{"did 1", true, "did 1"}, {"idle 3", false, "did 1"}, {"did 2", true, "did 1; did 2"},
	} {
		all.Merge(intent.Outcome{Label: c.label, Changed: c.changed})
		if all.Label != c.want {
			t.Errorf("after %q the label is %q, want %q", c.label, all.Label, c.want)
		}
	}
}

func TestMergeKeepsEverything(t *testing.T) {
	about := func(letters string) intent.Outcome {
		o := intent.Outcome{Changed: true, Undoable: true, Quits: true, Shown: map[model.TabID]model.Seen{}}
		for _, id := range tabs(letters) {
			text := string(rune(id))
			o.Tabs = append(o.Tabs, id)
			o.Groups = append(o.Groups, model.GroupID(id))
			o.Closed = append(o.Closed, id)
			o.Calls = append(o.Calls, intent.Call{Text: text})
			o.Spared = append(o.Spared, intent.Spared{Tab: id})
			o.Notes = append(o.Notes, text)
			o.EndsShared = append(o.EndsShared, text)
			o.Shown[id] = model.Seen{URL: text}
		}
		return o
	}
	var all intent.Outcome
	first := about("a")
	for _, o := range []intent.Outcome{first, about("b"), {}} {
		all.Merge(o)
	}
	all.Label = ""
	if !reflect.DeepEqual(all, about("ab")) {
		t.Errorf("the sum is %+v", all)
	}
	if !reflect.DeepEqual(first, about("a")) {
		t.Errorf("the first outcome became %+v", first)
	}
}
