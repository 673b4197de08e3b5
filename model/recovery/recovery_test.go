package recovery_test

import (
	"path"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/recovery"
)

// windows reads "a b | c" as windows with ids from 1.
func windows(scene string) (all []layout.Window) {
	for i, names := range strings.Split(scene, "|") {
		w := layout.Window{ID: model.WindowID(i + 1)}
		for name := range strings.FieldsSeq(names) {
			w.Tabs = append(w.Tabs, layout.Tab{URL: "https://example.com/" + name})
		}
		all = append(all, w)
	}
	return all
}

func scene(l layout.Layout) string {
	var strips []string
	for _, w := range l.Windows {
		var names []string
		for _, t := range w.Tabs {
			names = append(names, path.Base(t.URL))
		}
		strips = append(strips, strings.Join(names, " "))
	}
	return strings.Join(strips, " | ")
}

// shows gives a record its last state, as the hub does.
func shows(r *recovery.Record, open string) {
	r.Open = layout.Layout{Windows: windows(open)}.Normalized()
	r.Notice(r.Open.Browser())
	r.Trim()
}

func afterACrash(open string) recovery.Record {
	var r recovery.Record
	shows(&r, open)
	r, _ = r.Next()
	return r
}

func TestWhatALaterRunLeavesToRecover(t *testing.T) {
	const lost = "a b c d e f g | h i"
	for _, c := range []struct {
		name, open string
		visits     int
		want       string
		replaced   bool
	}{
		{"nothing", "", 0, lost, false},
		{"a few pages", "x y z", 5, lost + " | x y z", false},
		{"one of its pages", "a", 0, lost, false},
		{"one window back, and a page more", "h i x", 0, "a b c d e f g | h i x", false},
		{"all back", lost, 0, lost, false},
		{"as many tabs of its own", "s t u v w x y z", 0, "s t u v w x y z", true},
		{"a day in one tab", "x", 100, "x", true},
	} {
		r := afterACrash(lost)
		shows(&r, c.open)
		r.Visits = c.visits
		if last, replaced := r.Last(); scene(last) != c.want || replaced != c.replaced {
			t.Errorf("%s: %q, replaced: %t", c.name, scene(last), replaced)
		}
	}
}

func TestATabThatCameBackAndWasClosedIsNotOwed(t *testing.T) {
	r := afterACrash("a b c d | e f")
	shows(&r, "a b c")
	shows(&r, "a c")
	if have := scene(r.Present()); have != "a c d | e f" {
		t.Errorf("what to restore is %q", have)
	}
	if loss := r.Loss(r.Open.Browser()); loss == nil || *loss != (model.Loss{Tabs: 6, Back: 3}) {
		t.Errorf("the loss is %+v", loss)
	}
}

func TestAClosedWindowCountsUntilThePersonWorksOn(t *testing.T) {
	var r recovery.Record
	all := windows("a | b | c")
	r.Open.Windows = all[1:2]
	r.CloseWindows(all[2:])
	r.CloseWindows(all[:1])
	if last, _ := r.Last(); scene(last) != "a | b | c" {
		t.Errorf("on the way out, it leaves %q", scene(last))
	}
	r.Work()
	if last, _ := r.Last(); scene(last) != "b" {
		t.Errorf("after more work, it leaves %q", scene(last))
	}
}

func TestALossOutlastsAnyNumberOfEmptyStarts(t *testing.T) {
	r := afterACrash("a b c | d")
	for range 300 {
		shows(&r, "")
		r, _ = r.Next()
	}
	if have := scene(r.Present()); have != "a b c | d" {
		t.Errorf("what to restore is %q", have)
	}
}
