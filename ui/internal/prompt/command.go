package prompt

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

// Command is the : line. It remembers the lines that it ran.
type Command struct {
	Prompt
	completions
	complete func(line string) []string
	history  []string
	recalled int
	loading  bool
}

// NewCommand returns a command line. Complete lists what the last word of a line
// could be, and is called on other goroutines.
func NewCommand(app *state.App, complete func(line string) []string, run func(line string)) *Command {
	return &Command{
		complete: complete,
		Prompt:   Prompt{App: app, Label: ":", Verb: "run", Hint: "a tabtiller command", Accept: run},
	}
}

// Open shows the line, empty.
func (c *Command) Open() {
	c.recalled = len(c.history)
	c.change("")
	c.App.Push(c)
}

func (c *Command) change(line string) {
	c.Set(line)
	c.suggest()
}

// suggest lists completions without holding up the keys, one request at a time.
func (c *Command) suggest() {
	c.completions = completions{}
	if c.loading {
		return
	}
	line := c.Text()
	c.loading = true
	c.App.Go(func(context.Context) state.Callback {
		words := c.complete(line)
		return func() {
			c.loading = false
			if c.cycling() {
				return
			}
			if c.Text() == line {
				c.offer(line, words)
			} else {
				c.suggest()
			}
		}
	})
}

// Do implements state.Mode.
func (c *Command) Do(action keymap.Action) {
	line := c.Text()
	switch {
	case action == "back":
		c.App.Close(c)
	case action == "accept":
		c.App.Close(c)
		line = strings.TrimSpace(line)
		if line != "" {
			c.history = append(slices.DeleteFunc(c.history, func(old string) bool { return old == line }), line)
			c.Accept(line)
		}
	case c.cycling() && action == "previous":
		c.Set(c.cycle(line, -1))
	case c.cycling() && (action == "complete" || action == "next"):
		c.Set(c.cycle(line, 1))
	case action == "complete":
		// As a job, so that the keys typed after it land after the word.
		c.App.StartJob(func(context.Context, func(intent.Progress)) state.Callback {
			words := c.complete(line)
			return func() {
				c.offer(c.Text(), words)
				c.Set(c.cycle(c.Text(), 1))
				if len(words) == 1 {
					c.suggest()
				}
			}
		})
	case action == "previous" && c.recalled > 0:
		c.recalled--
		c.change(c.history[c.recalled])
	case action == "next" && c.recalled < len(c.history):
		c.recalled++
		c.change(append(slices.Clip(c.history), "")[c.recalled])
	}
}

// Type implements state.TextHandler.
func (c *Command) Type(msg tea.Msg) {
	if c.Field.Type(msg) {
		c.suggest()
	}
}

// Draw implements state.Mode.
func (c *Command) Draw(f *paint.Frame) {
	c.draw(f, "", c.App.Keys.Hint("complete", "complete"), c.App.Keys.Hint("earlier lines", "previous"))
	c.list(f)
}
