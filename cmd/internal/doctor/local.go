package doctor

import (
	"errors"
	"net"
	"os"
	"strings"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/cmd/internal/keyconfig"
	"github.com/tabtiller/tabtiller/model"
)

const reload = "click the reload arrow on tabtiller at chrome://extensions"

func (e *exam) config() {
	config, err := e.paths.ReadConfig()
	if err != nil {
		e.fail("mend the file, or move it away to get the defaults", "%v", err)
		return
	}
	if _, err := os.Stat(e.paths.Config); err != nil {
		e.pass("the defaults; there is no %s", e.paths.Config)
		return
	}
	e.pass("%s", e.paths.Config)
	e.check = "keys"
	if _, _, err := keyconfig.Read(config); err != nil {
		e.fail("fix or remove that line", "%v", err)
	} else {
		e.pass("%s with keys of your own, and no clash", model.Count(len(config.Keys), "action"))
	}
}

func (e *exam) pairing() {
	switch setup, err := e.paths.ReadSetup(); {
	case errors.Is(err, settings.ErrNotSetUp):
		e.fail("run `tabtiller setup`, or `tabtiller demo` to try a throwaway browser", "no browser has been set up")
	case err != nil:
		e.fail("make sure that the file is yours to read, and run `tabtiller setup`", "%v", err)
	default:
		e.setup = &setup
		e.pass("%s", e.paths.SetupFile())
	}
}

func (e *exam) files() {
	if e.setup == nil {
		return
	}
	if stale := extension.Stale(*e.setup); len(stale) > 0 {
		e.fail("run `tabtiller setup`, then "+reload, "missing or changed in %s: %s", e.setup.ExtensionDir, strings.Join(stale, ", "))
	} else {
		e.pass("up to date in %s", e.setup.ExtensionDir)
	}
}

func (e *exam) port() {
	if e.setup == nil {
		return
	}
	looker := bridge.New(bridge.Options{Paths: e.paths, NoStart: true})
	defer looker.Close()
	_, err := looker.Status(e.ctx, false)
	if errors.Is(err, bridge.ErrNoHub) {
		var listener net.Listener
		listener, err = net.Listen("tcp", e.setup.Address())
		if err == nil {
			listener.Close()
			e.pass("%d is free for the hub", e.setup.Port)
			return
		}
	} else if model.CodeOf(err) != model.NoBrowser {
		e.pass("%d is held by the hub", e.setup.Port)
		return
	}
	e.fail("end the program that has it, or choose another with `tabtiller setup --port`", "%d is taken by something that is not your hub", e.setup.Port)
	e.setup = nil
}
