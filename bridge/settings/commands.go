package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/model/layout/formats"
)

// Command is one of the person's own, bound to a key.
type Command struct {
	Key  string `toml:"key"`
	Name string `toml:"name"`
	// Run is a line for the shell. Nothing is ever put into it.
	Run string `toml:"run"`
	// Input is how the tabs arrive on its stdin: one of formats.TabFormats, or empty for the first.
	Input string `toml:"input"`
	// Terminal hands it the screen while it runs.
	Terminal bool `toml:"terminal"`
}

func (c Config) checkCommands() error {
	for i, command := range c.Commands {
		switch {
		case command.Key == "" || strings.TrimSpace(command.Run) == "":
			return c.CommandError(i, "it needs a key and something to run")
		case command.Input != "" && !slices.Contains(formats.TabFormats, strings.ToLower(command.Input)):
			return c.CommandError(i, `input is "urls", "markdown" or "json"`)
		}
	}
	return nil
}

// CommandError returns an error that points at one of the Commands.
func (c Config) CommandError(i int, message string) error {
	return c.errorAt(c.line("commands", i), fmt.Sprintf("command %d: %s", i+1, message))
}
