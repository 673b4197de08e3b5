package doctor

import (
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/library"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
)

// backups tells the newest backup's age. A hub that fails to write them reports
// that as a problem of its own.
func (e *exam) backups() {
	config, _ := e.paths.ReadConfig() // The config has its own check.
	backups, err := e.client.Backups(e.ctx)
	backups = slices.DeleteFunc(backups, func(e layout.Entry) bool { return library.IsCandidate(e.Name) || e.SetAside })
	switch {
	case err != nil:
		e.fail("make that folder readable", "the backups cannot be read: %v", err)
	case !config.Backups:
		e.pass("switched off in the config")
	case len(backups) == 0:
		e.pass("none yet")
	default:
		e.pass("the newest has %s (age: %s)", model.Count(backups[0].Tabs, "tab"), model.Age(time.Since(backups[0].Saved)))
	}
}
