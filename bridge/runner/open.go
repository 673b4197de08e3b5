package runner

import (
	"context"
	"slices"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// open makes the wish's new tabs. A page that cannot be opened is reported, and
// the rest go on. No tab is ever asked for twice.
func (j *Job) open(ctx context.Context) error {
	wish, total := j.Want, len(j.Want.Open)
	// Planning the openings needs the wish fitted to the browser, but what was
	// first wanted must survive that, to tell our changes from other people's.
	defer func() { j.Want = wish; j.Want.Open = nil }()
	if err := j.reopen(ctx); err != nil {
		return err
	}
	loader := j.newLoader()
	defer loader.wait()
	for {
		steps := slices.DeleteFunc(j.replan(), func(s plan.Step) bool { return !s.Opens() })
		if len(steps) == 0 {
			return nil
		}
		for _, s := range steps {
			id := s.Tabs[0]
			if s.Page.Asleep {
				j.Progress(intent.Progress{Done: len(j.IDs.Tabs), Total: total, Text: "opening tabs"})
				loader.admit()
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
			f := j.send(s)
			err := j.land(context.WithoutCancel(ctx), f)
			if dragging(err) {
				if err = j.outlastDrag(ctx); err != nil {
					return err
				}
				break
			}
			if fatal(err) {
				return err
			}
			delete(j.Want.Open, id)
			if err != nil {
				// The tabs after it were planned around this one.
				j.fail(f, err)
				break
			}
			if s.Page.Asleep {
				j.drowsy = append(j.drowsy, j.IDs.Tabs[id])
				loader.lull(ctx, j.IDs.Tabs[id], wish.Shows(id))
			}
		}
	}
}

type closedTab struct {
	SessionID string         `json:"sessionId"`
	URL       string         `json:"url"`
	ID        model.TabID    `json:"id"`
	WindowID  model.WindowID `json:"windowId"`
}

type closedEntry struct {
	Tab    *closedTab `json:"tab"`
	Window *struct {
		Tabs []closedTab `json:"tabs"`
	} `json:"window"`
}

func (e closedEntry) tabs() []closedTab {
	if e.Tab != nil {
		return []closedTab{*e.Tab}
	}
	if e.Window != nil {
		return e.Window.Tabs
	}
	return nil
}

// keptByChrome is the length of Chrome's list of recently closed tabs. A closed
// window can hold more, but each comes back awake, so no more are asked for.
const keptByChrome = 25

// reopen brings back, with their page history, the closed tabs that Chrome
// still remembers. Any that it cannot are left to be opened by URL.
func (j *Job) reopen(ctx context.Context) error {
	type wanted struct {
		tab    model.TabID
		window model.WindowID
	}
	byURL := map[string][]wanted{}
	for _, s := range j.Want.Strips {
		for _, slot := range slices.Backward(s.Slots) {
			if page := j.Want.Open[slot.Tab]; page.Closed && !s.Incognito {
				byURL[page.URL] = append(byURL[page.URL], wanted{slot.Tab, s.Window})
			}
		}
	}
	if len(byURL) == 0 {
		return nil
	}
	var entries []closedEntry
	if err := j.ask(ctx, &entries, "", "sessions.getRecentlyClosed"); fatal(err) {
		return err
	}
	for _, entry := range entries {
		for _, closed := range entry.tabs() {
			waiting := byURL[closed.URL]
			if len(waiting) == 0 || len(j.IDs.Tabs) == keptByChrome || ctx.Err() != nil {
				continue
			}
			var back closedEntry
			if err := j.ask(ctx, &back, "reopen "+model.Clean(model.Redact(closed.URL)), "sessions.restore", closed.SessionID); fatal(err) {
				return err
			} else if len(back.tabs()) == 0 {
				continue
			}
			tab, w := back.tabs()[0], waiting[0]
			j.IDs.Tabs[w.tab], byURL[closed.URL] = tab.ID, waiting[1:]
			if j.Want.Open[w.tab].Asleep {
				j.drowsy = append(j.drowsy, tab.ID)
			}
			j.reuseWindow(w.window, tab.WindowID)
		}
	}
	return j.settle(context.WithoutCancel(ctx))
}

// reuseWindow takes a window that Chrome made for a reopened tab as the one wanted.
func (j *Job) reuseWindow(wanted, made model.WindowID) {
	for _, taken := range j.IDs.Windows {
		if taken == made {
			return
		}
	}
	if j.Base.Strip(wanted) == nil && j.Base.Strip(made) == nil && j.IDs.Windows[wanted] == 0 && made != wanted {
		j.IDs.Windows[wanted] = made
	}
}

// ask makes a call that is no step of the plan. One with words is listed.
func (j *Job) ask(ctx context.Context, result any, words, method string, args ...any) error {
	reply, err := wait(context.WithoutCancel(ctx), j.Browser.Send(method, args...))
	if err != nil {
		return err
	}
	if words != "" {
		j.Calls = append(j.Calls, intent.Call{Method: method, Args: args, Text: words, Millis: float64(reply.Took.Microseconds()) / 1000})
	}
	return json.Unmarshal(reply.Body, result)
}
