package events

import (
	"time"

	"github.com/tabtiller/tabtiller/ui/internal/eventlog"
)

// More than floodEvents in a beat is too fast to read. The list then moves once
// a beat, because repainting it for every batch would hold up the keys.
const (
	beat        = 100 * time.Millisecond
	floodEvents = 20
)

type flood struct {
	// began is the start of this beat, and total the log's then.
	began time.Time
	total int
	// still is what stays in view for this beat, during a flood.
	still []*eventlog.Record
}

func (p *Pane) pace() {
	if time.Since(p.flood.began) >= beat {
		flooded := p.log.total-p.flood.total > floodEvents
		if p.flood = (flood{began: time.Now(), total: p.log.total}); flooded {
			p.flood.still = p.newest(len(p.drawn))
		}
	}
	if p.flood.still != nil {
		p.desk.After("flood", beat, func() {})
	}
}

// following returns the records to show while the list follows.
func (p *Pane) following(room int) []*eventlog.Record {
	if p.flood.still != nil {
		return p.flood.still
	}
	return p.newest(room)
}
