package hub

import (
	"runtime/debug"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// rulesDelay lets a page's title arrive, and a burst of new tabs become one step.
const rulesDelay = 300 * time.Millisecond

// autoRules applies the rules to new pages, if that is switched on. It is
// guarded by the hub's mu.
type autoRules struct {
	hub *Hub
	// fresh holds the tabs whose new page the rules have not seen loaded yet.
	fresh map[*browser]map[model.TabID]bool
	wake  chan struct{}
}

func (h *Hub) installRules() {
	rules := &autoRules{hub: h, fresh: map[*browser]map[model.TabID]bool{}, wake: make(chan struct{}, 1)}
	h.hooks.after = append(h.hooks.after, rules.observe)
	h.hooks.left = append(h.hooks.left, func(b *browser) { delete(rules.fresh, b) })
	h.tasks.Go(rules.run)
}

func (a *autoRules) observe(b *browser, e model.Event) {
	var id model.TabID
	var change model.Change
	switch e.Name {
	case model.TabCreated:
		// A tab that an undo or a layout brings back stays where that puts it.
		a.mark(b, e.Tab(), e.By == "" || e.By == string(intent.Open))
		return
	case model.TabRemoved:
		delete(a.fresh[b], e.Tab())
		return
	case model.TabUpdated:
		_ = e.Decode(&id, &change) // Apply has dealt with one that cannot be read.
	}
	fresh, placed := a.fresh[b][id]
	if placed && !fresh {
		if change.Status != nil && *change.Status == "complete" {
			delete(a.fresh[b], id)
		}
	} else if change.URL != nil || fresh && (change.Status != nil || change.Title != nil) {
		a.mark(b, id, true)
		rouse(a.wake)
	}
}

func (a *autoRules) mark(b *browser, id model.TabID, fresh bool) {
	if a.fresh[b] == nil {
		a.fresh[b] = map[model.TabID]bool{}
	}
	a.fresh[b][id] = fresh
}

func (a *autoRules) run() {
	h := a.hub
	for {
		select {
		case <-h.ctx.Done():
			return
		case <-a.wake:
		}
		select {
		case <-h.ctx.Done():
			return
		case <-time.After(rulesDelay):
		}
		config, err := h.Paths.ReadConfig()
		for _, in := range a.due() {
			if in.Rules = config.Rules; err == nil && config.AutoTidy && len(in.Rules) > 0 {
				a.apply(in)
			}
		}
	}
}

func (a *autoRules) apply(in intent.Intent) {
	h := a.hub
	defer func() {
		// A fault in the planner must not end everyone's watches and backups.
		if fault := recover(); fault != nil {
			h.Log.Error("the rules panicked", "fault", fault, "stack", string(debug.Stack()))
		}
	}()
	if _, err := h.carryOut(request{Context: h.ctx}, wire.DoRequest{Intent: in}, h.actionFor(in)); err != nil {
		h.Log.Info("the rules could not be applied", "code", model.CodeOf(err))
	}
}

// due returns the work that has gathered. A tab that was ever taken out of a
// group, by hand or by an undo, is left to the person.
func (a *autoRules) due() (work []intent.Intent) {
	a.hub.locked(func() {
		for b, tabs := range a.fresh {
			in := intent.Intent{Kind: intent.Tidy, Browser: b.mirror.ID, Run: b.mirror.Run}
			for id, fresh := range tabs {
				t := b.mirror.Tab(id)
				if t == nil || t.ID != id || fresh && !t.Loading() {
					delete(tabs, id)
				}
				if t != nil && fresh && t.URL != "" && t.Left() == nil {
					in.Tabs = append(in.Tabs, id)
				}
			}
			if in.Tabs != nil {
				work = append(work, in)
			}
		}
	})
	return work
}
