package hub

import (
	"context"
	"slices"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/model/plan"
)

// sessionKind marks the actions, and so the events, that are a session's own doing.
const sessionKind intent.Kind = "session"

// sessions is the work on sessions that is under way. What lasts is in each
// browser's notes. It is guarded by the hub's mu.
type sessions struct {
	hub *Hub
	// busy holds the sessions whose tabs are changing ahead of their notes.
	busy    map[string]bool
	guides  map[string]*guide
	prompts map[string]*prompt
	drives  map[*drive]bool
	// organizing counts the agents that are arranging the person's tabs.
	organizing int
	chores     chan struct{}
	// early holds the events of tabs that may be about to be claimed.
	early []earlyEvent
}

func (h *Hub) installSessions() {
	s := &sessions{
		hub: h, busy: map[string]bool{}, guides: map[string]*guide{}, prompts: map[string]*prompt{},
		drives: map[*drive]bool{}, chores: make(chan struct{}, 1),
	}
	handle(h, wire.OpDo, s.do)
	handle(h, wire.OpBorrow, func(r request, req wire.DoRequest) (intent.Outcome, error) { return s.open(r, req, false) })
	handle(h, wire.OpAdopt, s.adopt)
	handle(h, wire.OpRelease, s.release)
	handle(h, wire.OpSessions, s.list)
	handle(h, wire.OpRename, s.rename)
	handle(h, wire.OpFinish, s.finish)
	handle(h, wire.OpGuide, func(r request, req wire.GuideRequest) (model.TabID, error) {
		return s.guide(r, req, "you, in a terminal", func(a model.Adoption) { r.progress(a) })
	})
	handle(h, wire.OpSteer, s.steer)
	handle(h, wire.OpAnswer, s.answer)
	wrap(h, wire.OpCall, s.call)
	wrap(h, wire.OpEval, func(r request, req wire.EvalRequest, next func(wire.EvalRequest) (wire.Evaluation, error)) (wire.Evaluation, error) {
		return driving(s, r, req.Target, req.Tab, func() (wire.Evaluation, error) { return next(req) })
	})
	wrap(h, wire.OpCDP, func(r request, req wire.CDPRequest, next func(wire.CDPRequest) (json.RawMessage, error)) (json.RawMessage, error) {
		return driving(s, r, req.Target, req.Tab, func() (json.RawMessage, error) { return next(req) })
	})
	s.installAgents()
	h.hooks.after = append(h.hooks.after, s.observe)
	h.hooks.synced = append(h.hooks.synced, s.synced)
	h.tasks.Go(s.keep)
}

// hold waits until nothing else is changing a session, and keeps it so until
// done is called. Tabs and claims change one after the other, and the limit and
// the group must not be judged in between.
func (s *sessions) hold(ctx context.Context, name string) (done func(), err error) {
	if err := own.CheckName(name); err != nil {
		return nil, err
	}
	err = s.hub.await(ctx, func() bool {
		free := !s.busy[name]
		s.busy[name] = true
		return free
	})
	return func() {
		s.hub.locked(func() { delete(s.busy, name); s.hub.signal() })
		s.poke()
	}, err
}

// limit is the most tabs that a session may hold.
func (s *sessions) limit() (int, error) {
	config, err := s.hub.Paths.ReadConfig()
	return config.SessionTabs, err
}

// arrange makes a session's wish come true in one browser, outside the history.
// Wish runs with mu held, on a draft that changes nothing yet.
func (s *sessions) arrange(ctx context.Context, b *browser, wish func(*model.Browser, *part) error) (intent.Outcome, error) {
	a := &action{kind: sessionKind, unrecorded: true, draft: func(browsers []*browser) ([]*part, error) {
		p := unchanged(browsers[0])
		return []*part{p}, wish(p.browser.mirror, p)
	}}
	return s.hub.perform(request{Context: ctx}, b.id(), a)
}

func unchanged(b *browser) *part {
	p := newPart(b)
	p.Wish = plan.From(p.base)
	return p
}

func (b *browser) id() (id string) {
	b.View(func(m *model.Browser) { id = m.ID })
	return id
}

// latest returns the newest connection of b's run, which holds its notes: the
// worker may have restarted since. The caller holds mu.
func (b *browser) latest() *browser {
	if now := b.hub.browsers[b.mirror.ID]; now != nil && now.mirror.Run == b.mirror.Run {
		return now
	}
	return b
}

// note is editNotes on the latest connection.
func (b *browser) note(edit func(*model.Browser)) error {
	b.hub.locked(func() {
		b = b.latest()
		edit(b.mirror)
		b.publishNotes()
	})
	return b.saveNotes()
}

func (s *sessions) list(r request, target wire.Target) ([]own.Summary, error) {
	browsers, err := s.hub.ready(r, target.Browser)
	list := []own.Summary{}
	for _, b := range browsers {
		b.View(func(m *model.Browser) { list = append(list, own.Summaries(m)...) })
	}
	return list, err
}

// hosts returns those of browsers that have a session. The caller holds mu.
func (s *sessions) hosts(browsers []*browser, name string) ([]*browser, error) {
	found := slices.DeleteFunc(slices.Clone(browsers), func(b *browser) bool { return b.mirror.Notes.Sessions[name] == nil })
	if len(found) > 0 {
		return found, nil
	}
	for _, b := range browsers {
		if problem := s.hub.problems[notesTopic(b.mirror.ID)]; problem != "" {
			return nil, model.Errorf(model.Failed, "which tabs %q holds cannot be read, so nothing was changed: %s", name, problem)
		}
	}
	return nil, own.NoSession(name)
}
