// Package keyconfig makes the UI's keys and commands of the config, for the UI and for doctor.
package keyconfig

import (
	"cmp"
	"errors"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui"
)

// Read returns the keys and the person's own commands. Its error names the config's line.
func Read(config settings.Config) (keys *keymap.Map, commands []ui.Command, err error) {
	keys, err = keymap.New(config.Keys)
	if problem, ok := errors.AsType[*keymap.Problem](err); ok {
		return nil, nil, config.ErrorAt(problem.Action, problem.Message)
	}
	for i, c := range config.Commands {
		name := model.Clean(cmp.Or(c.Name, c.Run))
		action, err := keys.AddCommand(name, c.Key)
		if err != nil {
			return nil, nil, config.CommandError(i, err.Error())
		}
		commands = append(commands, ui.Command{Action: action, Name: name, Run: c.Run, Input: strings.ToLower(c.Input), Terminal: c.Terminal})
	}
	return keys, commands, nil
}
