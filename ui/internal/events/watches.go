package events

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/eventlog"
	"github.com/tabtiller/tabtiller/ui/internal/picker"
	"github.com/tabtiller/tabtiller/ui/internal/prompt"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

const (
	// minInterval is the least time between two reads, so that a flood comes in batches.
	minInterval = 10 * time.Millisecond
	retryDelay  = time.Second
)

// watch is a watch in the hub whose entries go into the log.
type watch struct {
	*bridge.Watch
	label string
	// browser and tab are set for a console.
	browser string
	tab     model.TabID
	failing bool
}

func watchPrompt(app *state.App, names func() []string, accept func(line string)) *prompt.Command {
	all := sync.OnceValue(func() []string {
		if names == nil {
			return nil
		}
		return slices.DeleteFunc(names(), func(name string) bool { return slices.Contains(model.MirrorEvents, name) })
	})
	c := prompt.NewCommand(app, func(line string) []string {
		return slices.DeleteFunc(slices.Clone(all()), func(name string) bool {
			return !strings.Contains(strings.ToLower(name), strings.ToLower(line))
		})
	}, accept)
	c.Label = "Watch"
	c.Verb = "watch"
	c.Hint = "an event, and perhaps a JSON array of its filter arguments"
	return c
}

func (p *Pane) watchTyped(line string) {
	name, args, _ := strings.Cut(strings.TrimPrefix(line, "chrome."), " ")
	spec := bridge.WatchSpec{Events: []string{name}}
	switch {
	case args != "" && json.Unmarshal([]byte(args), &spec.Args) != nil:
		p.app.ShowError(`After the event's name comes a JSON array, such as [{"url":[{"hostSuffix":"example.com"}]}]`)
	case slices.Contains(model.MirrorEvents, name),
		slices.ContainsFunc(p.watches, func(w *watch) bool { return w.label == line }):
		p.app.ShowInfo(name + " is listed already")
	default:
		p.start(p.app.Client, spec, &watch{label: line})
	}
}

func (p *Pane) toggleConsole() {
	b, tab := p.cursorTab()
	if tab == nil {
		p.app.ShowError("A console belongs to a tab: put the tree's cursor on one")
		return
	}
	for _, w := range p.watches {
		if w.browser == b.ID && b.Follow(w.tab) == tab.ID {
			p.stop(w)
			return
		}
	}
	w := &watch{label: "the console of " + intent.Name([]*model.Tab{tab}), browser: b.ID, tab: tab.ID}
	p.start(p.app.Client.On(b.ID), bridge.WatchSpec{Source: wire.SourceConsole, Tab: tab.ID}, w)
}

func (p *Pane) start(client *bridge.Client, spec bridge.WatchSpec, w *watch) {
	p.app.StartJob(func(ctx context.Context, _ func(intent.Progress)) state.Callback {
		handle, err := client.Watch(ctx, spec)
		return func() {
			if err != nil {
				p.app.ShowJobError(err.Error())
				return
			}
			w.Watch = handle
			p.watches = append(p.watches, w)
			p.paused = nil
			p.app.ShowSuccess("Watching " + w.label + " · " + p.app.Keys.Key("unwatch") + " stops a watch")
			p.read(w, 0)
		}
	})
}

func (p *Pane) read(w *watch, wait time.Duration) {
	p.app.Go(func(ctx context.Context) state.Callback {
		time.Sleep(wait)
		batch, err := w.Read(ctx, bridge.ReadOptions{Wait: time.Hour})
		return func() {
			switch {
			case !slices.Contains(p.watches, w):
			case err != nil:
				if !w.failing {
					p.log.addNote(eventlog.Lost, "Cannot read "+w.label+": "+err.Error())
				}
				w.failing = true
				p.read(w, retryDelay)
			default:
				w.failing = false
				p.addBatch(w, batch)
			}
		}
	})
}

func (p *Pane) addBatch(w *watch, batch bridge.Batch) {
	if batch.Dropped > 0 {
		p.log.addNote(eventlog.Lost, model.Count(batch.Dropped, "event")+" of "+w.label+" came too fast to be listed")
	}
	if batch.Reset {
		p.log.addNote(eventlog.Lost, "Some of "+w.label+" may have been missed: "+batch.Reason)
	}
	for _, entry := range batch.Entries {
		e := model.Event{Name: entry.Event, Args: entry.Args, Time: entry.Time}
		var from *model.Browser
		for _, b := range p.app.Mirror.State.Browsers {
			if b.Name == entry.Browser {
				from = b
				e.Browser = b.ID
			}
		}
		p.log.add(eventlog.FromWatch(e, from, entry.Tab, entry.Level, entry.Text))
	}
	if batch.Closed {
		p.log.addNote(eventlog.Note, "No longer watching "+w.label+": "+batch.Reason)
		p.end(w)
		return
	}
	p.read(w, minInterval)
}

func (p *Pane) end(w *watch) {
	p.watches = slices.DeleteFunc(p.watches, func(other *watch) bool { return other == w })
	p.app.Go(func(ctx context.Context) state.Callback {
		_ = w.Close(ctx) // Failing that, it ends with the connection.
		return func() {}
	})
}

func (p *Pane) stop(w *watch) {
	p.end(w)
	p.app.ShowSuccess("Stopped watching " + w.label)
}

func (p *Pane) pickWatch() {
	var items []picker.Item
	for _, w := range p.watches {
		items = append(items, picker.Item{Text: w.label, Choose: func() { p.stop(w) }})
	}
	if len(items) == 0 {
		p.app.ShowError("No watch has been added: " + p.app.Keys.Key("watch") + " adds one")
		return
	}
	picker.Open(p.app, &picker.Picker{
		Items: items, Title: "Stop watching", Hint: "search", Verb: "stop", Width: 64,
	})
}
