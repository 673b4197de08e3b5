package hub

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func (h *Hub) installStatus() {
	handle(h, wire.OpStatus, h.status)
	handle(h, wire.OpName, h.nameBrowser)
	handle(h, wire.OpStop, func(_ request, req wire.StopRequest) (wire.None, error) {
		if req.Stay {
			if err := store.WriteFile(h.Paths.Stopped(), nil); err != nil {
				h.Log.Warn("running clients will start a new hub", "error", err)
			}
		}
		h.stop()
		return wire.None{}, nil
	})
}

func (h *Hub) status(r request, req wire.StatusRequest) (wire.Status, error) {
	var missing error
	if req.Wait {
		_, missing = h.ready(r, "")
	}
	// The choices, unlike the port and the secret, may change under a running hub.
	setup, err := h.Paths.ReadSetup()
	if err != nil {
		setup = h.setup
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	status := wire.Status{
		PID: os.Getpid(), Port: h.setup.Port, URL: h.setup.URL(), Version: wire.Version(), Started: h.started,
		Clients: len(h.clients), Browsers: []wire.BrowserInfo{}, Problems: slices.Sorted(maps.Values(h.problems)),
	}
	for _, b := range h.connected() {
		status.Browsers = append(status.Browsers, wire.BrowserInfo{
			ID: b.mirror.ID, Run: b.mirror.Run, Name: b.mirror.Name, Brand: model.Clean(b.about.Brand), Version: model.Clean(b.about.Version),
			Windows: len(b.mirror.Windows), Groups: len(b.mirror.Groups), Tabs: b.mirror.TabCount(),
			Pages: b.about.Pages, Outdated: b.about.Files != extension.Fingerprint(setup),
		})
	}
	return status, missing
}

func (h *Hub) nameBrowser(r request, req wire.NameRequest) (none wire.None, err error) {
	name := strings.TrimSpace(model.Clean(req.Name))
	if name == "" || len(name) > 100 {
		return none, model.Errorf(model.Usage, "a browser's name is 1 to 100 bytes long")
	}
	b, err := h.one(r, req.Browser)
	if err != nil {
		return none, err
	}
	b.View(func(m *model.Browser) {
		other := h.bearer(name)
		if holder := h.browsers[other]; holder != nil && holder != b && holder.live {
			err = model.Errorf(model.Usage, "another connected browser is called %q", name)
			return
		}
		// A profile that is gone, or was set up afresh, must not hold its name for ever.
		delete(h.roster.Names, other)
		h.roster.Names[m.ID], m.Name = name, name
		h.republish()
	})
	if err != nil {
		return none, err
	}
	return none, h.saveRoster()
}
