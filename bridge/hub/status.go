package hub

import (
	"os"

	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func (h *hub) status(r rpc.Request, req wire.StatusRequest) (wire.Status, error) {
	var noBrowser error
	if req.Wait {
		_, noBrowser = h.registry.Find(r, "")
	}
	// The choices, unlike the port and the secret, may change under a running hub.
	setup, err := h.Paths.ReadSetup()
	if err != nil {
		setup = h.setup
	}
	fingerprint := extension.Fingerprint(setup)
	status := wire.Status{
		PID:      os.Getpid(),
		Port:     h.setup.Port,
		URL:      h.setup.URL(),
		Version:  wire.Version(),
		Started:  h.registry.Started,
		Browsers: []wire.BrowserInfo{},
	}
	h.registry.Do(func(tx *browsers.Tx) {
		status.Clients = h.clients.In(tx).count
		status.Problems = tx.Problems()
		for _, c := range tx.Connected() {
			m := c.Mirror(tx)
			status.Browsers = append(status.Browsers, wire.BrowserInfo{
				ID:       m.ID,
				Run:      m.Run,
				Name:     m.Name,
				Brand:    model.Clean(c.About.Brand),
				Version:  model.Clean(c.About.Version),
				Windows:  len(m.Windows),
				Groups:   len(m.Groups),
				Tabs:     m.TabCount(),
				Pages:    c.Can.ReadPages,
				Outdated: c.About.Files != fingerprint,
			})
		}
	})
	return status, noBrowser
}

func (h *hub) flushBackups(r rpc.Request, _ wire.None) (wire.Status, error) {
	h.registry.AwaitAny(r)
	h.backups.Save()
	return h.status(r, wire.StatusRequest{})
}

func (h *hub) activity(rpc.Request, wire.Target) (open wire.Activity, err error) {
	h.registry.Do(func(tx *browsers.Tx) {
		open = wire.Activity{Watches: h.watches.List(tx), Attachments: h.pages.Attachments(tx)}
	})
	return open, nil
}

func (h *hub) shutDown(_ rpc.Request, req wire.StopRequest) (wire.None, error) {
	if req.Stay {
		if err := store.WriteFile(h.Paths.Stopped(), nil); err != nil {
			h.Log.Warn("running clients will start a new hub", "error", err)
		}
	}
	h.stop()
	return wire.None{}, nil
}
