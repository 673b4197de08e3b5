package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/apiref"
	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/hostenv"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

const (
	restart = "run `tabtiller bridge stop`; the next command starts a new hub"
	// tripTime is far more than a browser that works takes over a call.
	tripTime = 5 * time.Second
)

func (e *exam) reachHub() {
	if e.setup == nil {
		return
	}
	// The error beside a status only says that no browser came.
	status, err := e.client.Status(e.ctx, true)
	if status.PID == 0 {
		e.fail("run `tabtiller bridge run` to see why; its log is "+e.paths.Log(), "%v", err)
		return
	}
	e.hub = &status
	e.pass("process %d, with %s", status.PID, model.Count(status.Clients, "client"))
	for _, problem := range status.Problems {
		e.fail("once that is seen to, "+restart, "%s", problem)
	}
}

func (e *exam) version() {
	switch {
	case e.hub == nil:
	case e.hub.Version != wire.Version():
		e.fail("use one tabtiller for everything: upgrade this one, or "+restart, "this is %s, and the hub %s", wire.Version(), e.hub.Version)
	default:
		e.pass("%s, as is the hub", wire.Version())
	}
}

func (e *exam) connected() []wire.BrowserInfo {
	if e.hub == nil {
		return nil
	}
	return e.hub.Browsers
}

func (e *exam) browsers() {
	if e.hub != nil && len(e.hub.Browsers) == 0 {
		cure := "start your browser; if chrome://extensions does not show tabtiller switched on, use \"Load unpacked\" there on " + hostenv.AsBrowserSees(e.ctx, e.setup.ExtensionDir)
		if hostenv.OverSSH() {
			cure += "; a browser at the other end of SSH needs a copy of that folder, and `" + hostenv.Tunnel(e.setup.Port) + "` running there"
		}
		e.fail(cure, "none is connected")
	}
	for _, b := range e.connected() {
		if b.Outdated {
			e.fail("run `tabtiller setup`, then "+reload, "%s runs another version of the extension", b.Name)
		} else {
			e.pass("%s (%s %s), with %s", b.Name, b.Brand, b.Version, model.Count(b.Tabs, "tab"))
		}
	}
}

func (e *exam) permissions() {
	for _, b := range e.connected() {
		answers, err := e.client.On(b.ID).Presence(e.ctx, "tabs")
		if err != nil {
			e.fail(reload, "%s does not say: %v", b.Name, err)
			continue
		}
		granted := answers[0].Granted
		wanted := extension.Permissions(*e.setup)
		missing := slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return slices.Contains(granted, name) })
		switch {
		case len(missing) > 0:
			e.fail(reload+"; if this browser has no such permission, run `tabtiller setup --drop-permission "+missing[0]+"`", "%s has not granted %s", b.Name, strings.Join(missing, ", "))
		case e.setup.NoPages && b.Pages:
			e.fail(reload, "%s still has access to pages, which the set-up withholds", b.Name)
		case e.setup.NoPages:
			e.pass("%s: %s; no pages (for those, %s)", b.Name, strings.Join(wanted, ", "), apiref.Grant("scripting"))
		case !slices.Contains(granted, "<all_urls>") && !slices.Contains(granted, "https://*/*") && !slices.Contains(granted, "*://*/*"):
			e.fail(`in tabtiller's details at chrome://extensions, set site access to "On all sites"`, "%s limits the sites that can be read", b.Name)
		default:
			e.pass("%s: %s; all pages", b.Name, strings.Join(wanted, ", "))
		}
	}
}

func (e *exam) roundTrip() {
	for _, b := range e.connected() {
		ctx, stop := context.WithTimeout(e.ctx, tripTime)
		sent := time.Now()
		_, err := e.client.On(b.ID).Call(ctx, "runtime.getPlatformInfo")
		stop()
		if err != nil {
			e.fail(reload+", or restart the browser", "%s: %v", b.Name, err)
		} else {
			e.pass("%s answers in %.1f ms", b.Name, time.Since(sent).Seconds()*1000)
		}
	}
}

func (e *exam) activity() (open wire.Activity, ok bool) {
	if e.hub == nil {
		return open, false
	}
	open, err := e.client.Activity(e.ctx)
	if err != nil {
		e.fail(restart, "%v", err)
	}
	return open, err == nil
}

func (e *exam) watches() {
	switch open, ok := e.activity(); {
	case !ok:
	case len(open.Watches) >= wire.MaxWatches:
		e.fail("end the commands or agents that hold them, or "+restart, "%d are open, which is the limit", len(open.Watches))
	default:
		e.pass("%d open, of %d at most", len(open.Watches), wire.MaxWatches)
	}
}

func (e *exam) attachments() {
	open, ok := e.activity()
	var tabs []string
	for _, a := range open.Attachments {
		tabs = append(tabs, fmt.Sprintf("tab %d in %s (%s)", a.Tab, a.Browser, model.Count(a.Users, "user")))
	}
	if len(tabs) > 0 {
		e.pass("attached to %s", strings.Join(tabs, ", "))
	} else if ok {
		e.pass("attached to no tab")
	}
}
