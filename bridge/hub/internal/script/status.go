package script

import (
	"maps"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// A report may be an agent's, so only this much of it is kept.
const (
	maxLines     = 256
	maxLineBytes = 300
)

// Report answers wire.OpJSReport. It replaces the client's last one.
func (s *Service) Report(r rpc.Request, cleanup wire.JSCleanup) (wire.None, error) {
	cleanup = wire.JSCleanup{
		Session:  shortLine(cleanup.Session),
		Draining: shortLines(cleanup.Draining),
		Failures: shortLines(cleanup.Failures),
	}
	s.registry.Do(func(tx *browsers.Tx) {
		if len(cleanup.Draining)+len(cleanup.Failures) > 0 {
			s.state.In(tx).cleanups[r.Client] = cleanup
		} else {
			s.ClientLeft(tx, r.Client)
		}
	})
	return wire.None{}, nil
}

func shortLines(lines []string) (short []string) {
	for _, line := range lines[:min(len(lines), maxLines)] {
		short = append(short, shortLine(line))
	}
	return short
}

func shortLine(line string) string {
	return strings.Clone(model.Clean(strings.ToValidUTF8(line[:min(len(line), maxLineBytes)], "")))
}

// ClientLeft forgets a client's report: its calls and watches have ended with it.
func (s *Service) ClientLeft(tx *browsers.Tx, client *rpc.Client) {
	delete(s.state.In(tx).cleanups, client)
}

// Status answers wire.OpJSStatus.
func (s *Service) Status(rpc.Request, wire.None) (status wire.JSStatus, err error) {
	s.registry.Do(func(tx *browsers.Tx) {
		state := s.state.In(tx)
		status.Sessions = slices.Sorted(maps.Keys(state.scripts))
		status.Cleanups = slices.SortedFunc(maps.Values(state.cleanups), func(a, b wire.JSCleanup) int {
			return strings.Compare(a.Session, b.Session)
		})
	})
	return status, nil
}
