package project

import (
	"slices"
	"strconv"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/layout"
)

// Switch answers wire.OpSwitch.
func (s *Service) Switch(r rpc.Request, req wire.SwitchRequest) (intent.Outcome, error) {
	conns, err := s.registry.Find(r, req.Browser)
	if err != nil {
		return intent.Outcome{}, err
	}
	var in intent.Intent
	s.registry.Do(func(tx *browsers.Tx) { in = openProject(tx, conns, req.Name) })
	stash, stashed := s.stashNamed(req.Name, req.Stash || in.Kind == "")
	if !stashed && (req.Stash || in.Kind == "") {
		return intent.Outcome{}, model.Errorf(model.GroupNotFound,
			"there is no group, named window or stash %q: `tabtiller switch` lists them", req.Name)
	}
	if !stashed {
		in.DryRun = req.DryRun
		return s.actions.Perform(r, in.Browser, s.actions.ActionFor(in))
	}
	c := conns[max(0, slices.IndexFunc(conns, func(c *browsers.Conn) bool {
		return stash.Stash != nil && c.Browser.ID == stash.Stash.Browser
	}))]
	defer s.look()
	return s.actions.Restore(r, wire.RestoreRequest{Target: wire.Target{Browser: c.Browser.ID}, Layout: stash, DryRun: req.DryRun, Enter: true})
}

// openProject returns the switch to the open project of a name that was used last, or a zero intent.
func openProject(tx *browsers.Tx, conns []*browsers.Conn, name string) (in intent.Intent) {
	best := -1.0
	for _, c := range conns {
		m := c.Mirror(tx)
		for _, p := range intent.Projects(m) {
			meant := model.Fold(p.Name) == model.Fold(name) || p.Group != nil && strconv.Itoa(int(p.Group.ID)) == name
			if name == "-" {
				meant = !p.Current(m)
			}
			if meant && p.Last.LastAccessed > best {
				best = p.Last.LastAccessed
				in = p.Intent()
				in.Browser, in.Run = m.ID, m.Run
			}
			if meant {
				break
			}
		}
	}
	if name == "-" && in.Kind == "" {
		in = intent.Intent{Kind: intent.Focus, Previous: true, Browser: conns[0].Browser.ID}
	}
	return in
}

// stashNamed returns the stash of a name that is put away. With anyLayout it may be any layout.
func (s *Service) stashNamed(name string, anyLayout bool) (layout.Layout, bool) {
	if !anyLayout {
		// Part of a project may be stashed while the rest is open.
		stashes, _ := s.Stashes(rpc.Request{}, wire.None{})
		at := slices.IndexFunc(stashes, func(stash model.Stash) bool { return model.Fold(stash.Name) == model.Fold(name) })
		if at < 0 {
			return layout.Layout{}, false
		}
		name = stashes[at].Name
	} else if !s.library.Has(name) {
		entries, _ := s.library.List() // A library that cannot be read has no such name.
		if at := slices.IndexFunc(entries, func(e layout.Entry) bool { return model.Fold(e.Name) == model.Fold(name) }); at >= 0 {
			name = entries[at].Name
		}
	}
	l, err := s.library.Load(name, 0)
	return l, err == nil
}
