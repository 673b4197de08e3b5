package runner_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

func (f *fixture) wantCloseSent(want bool) {
	f.t.Helper()
	if f.job.CloseSent != want || (f.count("tabs.remove") > 0) != want {
		f.t.Errorf("CloseSent is %t after %d calls, want %t", f.job.CloseSent, f.count("tabs.remove"), want)
	}
}

func TestACancelBeforeTheCloseClosesNothing(t *testing.T) {
	withJob(t, "a b c d", "d a b", func(f *fixture) {
		f.on("tabs.move", func(int) error {
			f.cancel()
			return nil
		})
		f.run(model.Cancelled, "cancelled", "d a b c")
		f.wantCloseSent(false)
	})
}

func TestNothingClosesIfBeforeCloseFails(t *testing.T) {
	withJob(t, "a b", "a", func(f *fixture) {
		f.job.BeforeClose = func() error { return errors.New("disk full") }
		f.run(model.Failed, "disk full", "a b")
		f.wantCloseSent(false)
	})
}

func TestATabThatChangesBeforeTheCloseIsSpared(t *testing.T) {
	withJob(t, "a b c d e", "e a b", func(f *fixture) {
		f.on("tabs.move", func(int) error {
			f.emit(model.ExtrasChanged, 'c', model.Extras{TypedBy: "person"})
			return nil
		})
		f.succeeds("e a b c")
		if !slices.Equal(f.job.Spared, []intent.Spared{{Tab: 'c', Reason: "edited"}}) {
			f.t.Errorf("it spared %v", f.job.Spared)
		}
	})
}

func TestACancelAfterTheCloseWaitsWhileTabsKeepClosing(t *testing.T) {
	withJob(t, "a b c d e", "a", func(f *fixture) {
		f.on("tabs.remove", func(int) error {
			f.cancel()
			for i, id := range []model.TabID{'b', 'c', 'd', 'e'} {
				time.AfterFunc(time.Duration(i+1)*600*time.Millisecond, func() { f.remove(id) })
			}
			return errNoAnswer
		})
		f.succeeds("a")
		f.wantCalls("tabs.remove", 1)
	})
}

// promptAtC closes b, and then stands at a "Leave site?" prompt for c.
func (f *fixture) promptAtC() {
	f.on("tabs.remove", func(int) error {
		f.remove('b')
		return errNoAnswer
	})
}

func TestACancelAtAPromptEndsOnlyTheWait(t *testing.T) {
	withJob(t, "a b c", "a", func(f *fixture) {
		f.promptAtC()
		time.AfterFunc(3*time.Second, f.cancel)
		f.run(model.Cancelled, "1 tab not closed yet", "a c")
		f.wantCloseSent(true)
		f.wantTook(3*time.Second, 4*time.Second)
	})
}

func TestAnUnansweredPromptTimesOut(t *testing.T) {
	withJob(t, "a b c", "a", func(f *fixture) {
		f.promptAtC()
		f.run(model.OutcomeUnknown, "1 tab not closed yet", "a c")
		f.wantCalls("tabs.remove", 1)
		f.wantTook(20*time.Second, 23*time.Second)
		if !slices.Contains(f.progress, "waiting for you in the browser") || !f.turn.released || !f.turn.idle {
			f.t.Errorf("it reported %q, and its turn is %+v", f.progress, f.turn)
		}
	})
}

func TestAnAnsweredPromptEndsTheClose(t *testing.T) {
	withJob(t, "a b c", "a", func(f *fixture) {
		f.promptAtC()
		time.AfterFunc(10*time.Second, func() { f.remove('c') })
		f.succeeds("a")
		f.wantTook(10*time.Second, 11*time.Second)
	})
}

func TestACloseThatStopsHalfwayIsSentAgainForUnchangedTabs(t *testing.T) {
	withJob(t, "a b c d", "a", func(f *fixture) {
		f.on("tabs.remove", func(n int) error {
			if n > 1 {
				return nil
			}
			f.remove('b')
			f.emit(model.ExtrasChanged, 'd', model.Extras{TypedBy: "person"})
			return errors.New("no such tab")
		})
		f.succeeds("a d")
		f.wantCalls("tabs.remove", 2)
	})
}
