// Package settings finds and reads the user's folders, set-up and config.toml.
package settings

import (
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
)

// HomeVariable names the environment variable that puts everything in one folder.
const HomeVariable = "TABTILLER_HOME"

// Paths are the user's folders.
type Paths struct {
	// Config is the path of config.toml.
	Config string
	// State holds the set-up, history and logs, and Data the extension and layouts.
	State, Data string
	// Home is the one folder that holds them all, if there is one.
	Home string
}

// Default returns the usual per-user folders, or those under TABTILLER_HOME.
func Default() Paths {
	if home := os.Getenv(HomeVariable); home != "" {
		return Under(home)
	}
	return Paths{
		Config: filepath.Join(xdg.ConfigHome, "tabtiller", "config.toml"),
		State:  filepath.Join(xdg.StateHome, "tabtiller"),
		Data:   filepath.Join(xdg.DataHome, "tabtiller"),
	}
}

// Under returns the paths under one folder.
func Under(home string) Paths {
	if absolute, err := filepath.Abs(home); err == nil {
		home = absolute
	}
	return Paths{Config: filepath.Join(home, "config.toml"), State: filepath.Join(home, "state"), Data: home, Home: home}
}

// InState returns the path of a file in the state folder.
func (p Paths) InState(name ...string) string {
	return filepath.Join(append([]string{p.State}, name...)...)
}

// Stopped is the file whose presence tells running clients to leave the hub down.
func (p Paths) Stopped() string { return p.InState("stopped") }

// Archive is the file of closed tabs.
func (p Paths) Archive() string { return p.InState("archive.jsonl") }

// Log is the hub's log file.
func (p Paths) Log() string { return p.InState("hub.log") }

// Variables returns the environment variables that another tabtiller needs to find these paths,
// when it is started without the shell's environment.
func (p Paths) Variables() map[string]string {
	if p.Home != "" {
		return map[string]string{HomeVariable: p.Home}
	}
	needed := map[string]string{}
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"} {
		if value := os.Getenv(name); value != "" {
			needed[name] = value
		}
	}
	return needed
}

// Environ is the environment in which another tabtiller uses these paths.
func (p Paths) Environ() []string { return append(os.Environ(), HomeVariable+"="+p.Home) }
