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
	past     []string
	recalled int
	asking   bool
}

// NewCommand returns a command line. Complete lists what the last word of a line
// could be, and is called on other goroutines.
func NewCommand(d *state.Desk, complete func(line string) []string, run func(line string)) *Command {
	return &Command{complete: complete, Prompt: Prompt{Desk: d, Label: ":", Verb: "run", Hint: "a tabtiller command", Accept: run}}
}

// Open shows the line, empty.
func (c *Command) Open() {
	c.recalled = len(c.past)
	c.change("")
	c.Desk.Push(c)
}

func (c *Command) change(line string) {
	c.Set(line)
	c.suggest()
}

// suggest lists completions without holding up the keys, one request at a time.
func (c *Command) suggest() {
	if c.completions = (completions{}); c.asking {
		return
	}
	line := c.Text()
	c.asking = true
	c.Desk.Go(func(context.Context) state.Then {
		words := c.complete(line)
		return func() {
			if c.asking = false; c.cycling() {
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
		c.Desk.Close(c)
	case action == "accept":
		c.Desk.Close(c)
		if line = strings.TrimSpace(line); line != "" {
			c.past = append(slices.DeleteFunc(c.past, func(old string) bool { return old == line }), line)
			c.Accept(line)
		}
	case c.cycling() && action == "previous":
		c.Set(c.cycle(line, -1))
	case c.cycling() && (action == "complete" || action == "next"):
		c.Set(c.cycle(line, 1))
	case action == "complete":
		// As a job, so that the keys typed after it land after the word.
		c.Desk.Start(func(context.Context, func(intent.Progress)) state.Then {
			words := c.complete(line)
			return func() {
				c.offer(c.Text(), words)
				if c.Set(c.cycle(c.Text(), 1)); len(words) == 1 {
					c.suggest()
				}
			}
		})
	case action == "previous" && c.recalled > 0:
		c.recalled--
		c.change(c.past[c.recalled])
	case action == "next" && c.recalled < len(c.past):
		c.recalled++
		c.change(append(slices.Clip(c.past), "")[c.recalled])
	}
}

// Type implements state.Typist.
func (c *Command) Type(msg tea.Msg) {
	if c.Field.Type(msg) {
		c.suggest()
	}
}

// Draw implements state.Mode.
func (c *Command) Draw(f *paint.Frame) {
	c.draw(f, "", c.Desk.Keys.Hint("complete", "complete"), c.Desk.Keys.Hint("earlier lines", "previous"))
	c.list(f)
}
