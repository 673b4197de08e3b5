package hub

import (
	"errors"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/settings"
)

// linger ends the hub when nobody has been connected for a while, or when its pairing
// has been replaced or removed, so that nobody can connect any more.
func (h *hub) linger() {
	defer h.stop()
	tick := time.NewTicker(lockTime / 2)
	defer tick.Stop()
	for {
		select {
		case <-h.ctx.Done():
			return
		case <-tick.C:
		}
		if h.unpaired() || h.Linger > 0 && h.idleTime() >= h.Linger {
			return
		}
	}
}

func (h *hub) unpaired() bool {
	setup, err := h.Paths.ReadSetup()
	return errors.Is(err, settings.ErrNotSetUp) || err == nil && (setup.Port != h.setup.Port || setup.Secret != h.setup.Secret)
}

// idleTime is how long it is since a browser or a client was last connected.
func (h *hub) idleTime() (idle time.Duration) {
	h.registry.Do(func(tx *browsers.Tx) {
		if clients := h.clients.In(tx); clients.count <= h.scripts.Count(tx) && len(tx.Connected()) == 0 {
			idle = min(time.Since(h.registry.Started), time.Since(clients.lastLeft), time.Since(tx.LastLeft()))
		}
	})
	return idle
}
