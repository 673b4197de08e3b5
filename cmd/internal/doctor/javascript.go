package doctor

import (
	"strings"

	"github.com/tabtiller/tabtiller/model"
)

func (e *exam) javascript() {
	if e.hub == nil {
		return
	}
	status, err := e.client.JSStatus(e.ctx)
	switch {
	case err != nil:
		e.fail(restart, "%v", err)
	case len(status.Sessions) > 0:
		e.pass("the hub holds bindings for %s", strings.Join(status.Sessions, ", "))
	case len(status.Cleanups) == 0:
		e.pass("the hub holds no bindings")
	}
	for _, c := range status.Cleanups {
		if len(c.Draining) > 0 {
			e.pass("the reset of %s waits for %s: %s", c.Session, model.Count(len(c.Draining), "call"), strings.Join(c.Draining, ", "))
		}
		cure := "look at the browser, then reset again: `tabtiller js --reset --session " + c.Session + "`, or an agent's js_reset"
		for _, failure := range c.Failures {
			e.fail(cure, "the reset of %s did not clean up: %s", c.Session, failure)
		}
	}
}
