package doctor

import (
	"time"

	"github.com/tabtiller/tabtiller/model"
)

// backups tells the newest backup's age. A hub that fails to write them reports
// that as a problem of its own.
func (e *exam) backups() {
	config, _ := e.paths.ReadConfig() // The config has its own check.
	backups, err := e.client.Library().Backups(nil)
	lapse := ""
	if e.setup == nil || e.setup.Autostart == nil || !*e.setup.Autostart {
		lapse = "; after a reboot they lapse until a command starts the hub, unless you run `tabtiller setup --autostart`"
	}
	switch {
	case err != nil:
		e.fail("make that folder readable", "the backups cannot be read: %v", err)
	case !config.Backups:
		e.pass("switched off in the config")
	case len(backups) == 0:
		e.pass("none yet%s", lapse)
	default:
		e.pass("the newest has %s (age: %s)%s", model.Count(backups[0].Tabs, "tab"), model.Age(time.Since(backups[0].Saved)), lapse)
	}
}
