package runner_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/modeltest"
	"github.com/tabtiller/tabtiller/model/plan"
	"github.com/tabtiller/tabtiller/model/plan/plantest"
)

var errDrag = errors.New("Tabs cannot be edited right now (user may be dragging a tab)") //nolint:staticcheck // Chrome's words.

// fakeTurn records whether the job holds its turn.
type fakeTurn struct{ released, idle bool }

func (t *fakeTurn) Release()          { t.released = true }
func (t *fakeTurn) Idle(idle bool)    { t.idle = idle }
func (t *fakeTurn) Sending(plan.Step) {}

func (t *fakeTurn) Take(context.Context) error {
	t.released = false
	return nil
}

// fixture is one job on a fake browser and a fake clock.
type fixture struct {
	*fakeBrowser
	job      *runner.Job
	turn     fakeTurn
	ctx      context.Context
	cancel   func()
	progress []string
	// took is how long the job ran.
	took time.Duration
}

// withJob prepares the job that makes one scene into another. The tabs that only
// the second has are opened, and those that only the first has are closed.
func withJob(t *testing.T, from, to string, test func(*fixture)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{fakeBrowser: newFakeBrowser(t, from)}
		f.ctx, f.cancel = context.WithCancel(t.Context())
		defer f.cancel()
		base := plan.Of(f.mirror)
		f.job = &runner.Job{
			Browser: f.fakeBrowser, Turn: &f.turn,
			Base: base, Want: wishFor(f.mirror, modeltest.Scene(to)).Complete(base),
			Seen:        model.SeenNow(slices.Collect(f.mirror.Tabs())),
			Progress:    func(p intent.Progress) { f.progress = append(f.progress, p.Text) },
			Opened:      func() {},
			BeforeClose: func() error { return nil },
		}
		test(f)
	})
}

func wishFor(from, to *model.Browser) plan.Wish {
	w := plan.From(plan.Of(to))
	for _, s := range w.Strips {
		s.Active = plan.Of(from).Strip(s.Window).Active
		for i, slot := range s.Slots {
			if from.Tab(slot.Tab) == nil {
				s.Slots[i] = w.NewTab(plan.Page{URL: to.Tab(slot.Tab).URL})
			}
		}
	}
	for t := range from.Tabs() {
		if to.Tab(t.ID) == nil {
			w.Close = append(w.Close, t.ID)
		}
	}
	return w
}

// on intercepts the calls of one method, and gives each its number, from 1.
func (f *fixture) on(method string, intercept func(n int) error) {
	f.intercept = func(called string) error {
		if called != method {
			return nil
		}
		return intercept(f.count(method))
	}
}

// run runs the job, and checks its error's code and text and the scene that it leaves.
func (f *fixture) run(code model.Code, text, scene string) {
	f.t.Helper()
	start := time.Now()
	err := f.job.Run(f.ctx)
	f.took = time.Since(start)
	if model.CodeOf(err) != code || err != nil && !strings.Contains(err.Error(), text) {
		f.t.Errorf("the job ended with %s %v, want %s %q", model.CodeOf(err), err, code, text)
	}
	f.View(func(b *model.Browser) {
		if got := plantest.Scene(plan.Of(b)); got != scene {
			f.t.Errorf("the browser is %q, want %q", got, scene)
		}
	})
}

func (f *fixture) succeeds(scene string) {
	f.t.Helper()
	f.run("", "", scene)
}

func (f *fixture) wantCalls(method string, want int) {
	f.t.Helper()
	if got := f.count(method); got != want {
		f.t.Errorf("%s was called %d times, want %d", method, got, want)
	}
}

func (f *fixture) wantTook(least, most time.Duration) {
	f.t.Helper()
	if f.took < least || f.took > most {
		f.t.Errorf("the job took %v, want %v to %v", f.took, least, most)
	}
}

func TestAJobOpensThenArrangesThenCloses(t *testing.T) {
	withJob(t, "a b c d", "d a x b", func(f *fixture) {
		f.succeeds("d a x b")
		var methods []string
		for _, call := range f.job.Calls {
			methods = append(methods, call.Method)
		}
		if !slices.Equal(methods, []string{"tabs.create", "tabs.move", "tabs.remove"}) || len(f.job.IDs.Tabs) != 1 {
			f.t.Errorf("it called %v and made %v", methods, f.job.IDs.Tabs)
		}
		f.wantTook(0, 0)
	})
}

func TestWhatThePersonDoesDuringArrangingStands(t *testing.T) {
	withJob(t, "a b c d | e f", "d a b c | e f", func(f *fixture) {
		f.on("tabs.move", func(n int) error {
			if n == 1 {
				f.move('f', 0)
				f.emit(model.TabActivated, object{"windowId": modeltest.FirstWindow, "tabId": 'b'})
			}
			return nil
		})
		f.succeeds("d a b c | f e")
		f.wantCalls("tabs.move", 1)
		f.wantCalls("tabs.update", 0)
	})
}

func TestAJobGoesOnWithoutATabThatClosedMeanwhile(t *testing.T) {
	withJob(t, "a b c d e", "e d a b c", func(f *fixture) {
		f.on("tabs.move", func(n int) error {
			if n > 1 {
				return nil
			}
			f.remove('e')
			return errors.New("no such tab")
		})
		f.succeeds("d a b c")
		if !slices.Equal(f.job.Notes, []string{"Went on without 1 tab that closed meanwhile"}) {
			f.t.Errorf("the notes are %q", f.job.Notes)
		}
	})
}

func TestARefusedMoveIsPlannedFourTimesAndNothingCloses(t *testing.T) {
	withJob(t, "a b c d", "d a b", func(f *fixture) {
		f.on("tabs.move", func(int) error { return errors.New("refused") })
		f.run(model.BrowserError, "refused (0 calls done; not done: move “d” to place 0", "a b c d")
		f.wantCalls("tabs.move", 4)
	})
}

func TestARefusedPageIsAskedForOnceAndNothingCloses(t *testing.T) {
	withJob(t, "a b", "a x y", func(f *fixture) {
		f.on("tabs.create", func(n int) error {
			if n == 1 {
				return errors.New("refused")
			}
			return nil
		})
		f.run(model.BrowserError, "x.example/ in Window 1: refused; so nothing was closed", "a b y")
		f.wantCalls("tabs.create", 2)
	})
}

func TestCallsWithNoAnswerAreWaitedForOnceAndNotSentAgain(t *testing.T) {
	withJob(t, "a b c d", "d c b a", func(f *fixture) {
		f.on("tabs.move", func(int) error { return errNoAnswer })
		f.run(model.OutcomeUnknown, "did not answer in 30s", "a b c d")
		f.wantCalls("tabs.move", 3)
		f.wantTook(wire.CallTimeout, wire.CallTimeout)
	})
}

func TestADisconnectLeavesTheOutcomeUnknown(t *testing.T) {
	withJob(t, "a b", "b a", func(f *fixture) {
		f.on("tabs.move", func(int) error {
			f.extension.Close()
			return errNoAnswer
		})
		f.run(model.OutcomeUnknown, "the connection broke", "a b")
	})
}

func TestACancelStopsOpeningButPlacesWhatIsOpen(t *testing.T) {
	withJob(t, "a b c", "c a x y b", func(f *fixture) {
		f.job.Opened = f.cancel
		f.run(model.Cancelled, "cancelled after opening 1 tab", "c a x b")
	})
}

// dragFor has Chrome refuse every edit for a while.
func (f *fixture) dragFor(d time.Duration) {
	end := time.Now().Add(d)
	f.intercept = func(method string) error {
		if strings.HasPrefix(method, "tabs.") && time.Now().Before(end) {
			return errDrag
		}
		return nil
	}
}

func TestAJobWaitsOutADrag(t *testing.T) {
	for _, to := range []string{"c a b", "a x b c", "a c"} {
		withJob(t, "a b c", to, func(f *fixture) {
			f.dragFor(3 * time.Second)
			f.succeeds(to)
			f.wantTook(3*time.Second, 4*time.Second)
			if !slices.Contains(f.progress, "waiting for the tab drag in the browser to end") || f.turn.idle {
				f.t.Errorf("it reported %q, and its turn is %+v", f.progress, f.turn)
			}
		})
	}
}

func TestTheDraggedTabStaysWhereItWasDropped(t *testing.T) {
	withJob(t, "a b c d e", "e a b c d", func(f *fixture) {
		f.dragFor(3 * time.Second)
		time.AfterFunc(time.Second, func() { f.move('a', 3) })
		f.succeeds("e b c d a")
		if f.turn.released {
			f.t.Error("it went on without its turn")
		}
	})
}

func TestAJobGivesUpOnAnEndlessDrag(t *testing.T) {
	withJob(t, "a b", "b a", func(f *fixture) {
		f.dragFor(time.Hour)
		f.run(model.BrowserError, "still being dragged", "a b")
		f.wantTook(15*time.Second, 16*time.Second)
		if !f.turn.released {
			f.t.Error("it kept its turn while it waited")
		}
	})
}
