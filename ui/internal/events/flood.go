package events

import (
	"time"

	"github.com/tabtiller/tabtiller/ui/internal/eventlog"
)

// More than floodEvents in a floodInterval is too fast to read. The list is then updated
// once an interval, because repainting it for every batch would delay keys.
const (
	floodInterval = 100 * time.Millisecond
	floodEvents   = 20
)

type flood struct {
	// began is the start of this interval, and total is log.total at that time.
	began time.Time
	total int
	// frozen is what stays in view for this interval, during a flood.
	frozen []*eventlog.Record
}

func (p *Pane) throttle() {
	if time.Since(p.flood.began) >= floodInterval {
		flooded := p.log.total-p.flood.total > floodEvents
		p.flood = flood{began: time.Now(), total: p.log.total}
		if flooded {
			p.flood.frozen = p.newest(len(p.drawn))
		}
	}
	if p.flood.frozen != nil {
		p.app.After("flood", floodInterval, func() {})
	}
}

// following returns the records to show while the list follows.
func (p *Pane) following(room int) []*eventlog.Record {
	if p.flood.frozen != nil {
		return p.flood.frozen
	}
	return p.newest(room)
}
