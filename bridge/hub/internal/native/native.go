// Package native passes clients' own chrome.* calls on to a browser.
package native

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/apiref"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/chromeerr"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// NoPages says why pages cannot be used, and what to do about it.
const NoPages = "the extension has no access to pages; run `tabtiller setup --no-pages=false` and reload it"

// Service makes native calls.
type Service struct{ registry *browsers.Registry }

// New returns the service.
func New(registry *browsers.Registry) *Service { return &Service{registry} }

// Call makes one native call. It does not take the write lock, and cannot be undone.
func (s *Service) Call(r rpc.Request, req wire.CallRequest) (json.RawMessage, error) {
	method := strings.TrimPrefix(req.Method, "chrome.")
	member, _ := apiref.Lookup(method)
	if member.Kind == apiref.Event {
		return nil, model.Errorf(model.Usage, "%s is an event, not a method: use `tabtiller watch`", method)
	}
	c, err := s.registry.FindOne(r, req.Browser)
	if err != nil {
		return nil, err
	}
	call := wire.NativeCall{Method: method, Args: Args(req.Args), Callback: member.CallbackOnly}
	result, err := Forward(r, c, call, req.Timeout)
	return result, ExplainMissing(c, method, err)
}

// Args turns a client's arguments into a call's.
func Args(raw []json.RawMessage) []any {
	args := make([]any, len(raw))
	for i, arg := range raw {
		args[i] = arg
	}
	return args
}

// Timeout returns the timeout that a client gave, or else the usual one.
func Timeout(given time.Duration) time.Duration { return cmp.Or(given, wire.CallTimeout) }

// Forward makes a client's own call, once. Timeout is the client's, or zero.
func Forward(ctx context.Context, c *browsers.Conn, call wire.NativeCall, timeout time.Duration) (json.RawMessage, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	reply, err := runner.Wait(ctx, c.Ask(wire.ExtCall, call), Timeout(timeout))
	if timeout > 0 && errors.Is(err, context.Canceled) {
		// The client's clock started first, so its deadline arrives as a cancellation.
		err = model.Errorf(model.OutcomeUnknown,
			"the browser did not answer in time, and may be waiting for you; the call was not sent again")
	}
	return reply.Body, err
}

// ExplainMissing adds advice to the error for a method or an event that is not there.
func ExplainMissing(c *browsers.Conn, name string, err error) error {
	if !chromeerr.Is(err, chromeerr.NoSuchMember) {
		return err
	}
	member, known := apiref.Lookup(name)
	needs := func(permission string) bool { return slices.Contains(member.Permissions, permission) }
	advice := "see `tabtiller describe " + name + "`"
	switch {
	case !known:
		advice = apiref.Advice(name)
	case needs("debugger") && !c.Can.Debug, needs("scripting") && !c.Can.ReadPages:
		advice = NoPages
	case len(member.Permissions) > 0:
		advice = "if its permission is missing, " + apiref.Grant(member.Permissions[0])
	}
	return model.Errorf(model.BrowserError, "%v: %s", err, advice)
}

// Presence answers wire.OpPresence.
func (s *Service) Presence(r rpc.Request, req wire.PresenceRequest) ([]wire.Presence, error) {
	conns, err := s.registry.Find(r, req.Browser)
	if err != nil {
		return nil, err
	}
	all := make([]wire.Presence, len(conns))
	for i, c := range conns {
		all[i], err = presence(r, c, strings.TrimPrefix(req.Name, "chrome."))
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func presence(ctx context.Context, c *browsers.Conn, name string) (p wire.Presence, err error) {
	var manifest, granted struct {
		Permissions, Origins []string
		Hosts                []string `json:"host_permissions"`
	}
	for result, pending := range map[any]*wire.Pending{
		&p.Exists: c.Ask(wire.ExtHas, name),
		&manifest: c.Send("runtime.getManifest"),
		&granted:  c.Send("permissions.getAll"),
	} {
		reply, failure := runner.Wait(ctx, pending, browsers.SilenceTime)
		err = cmp.Or(err, failure, json.Unmarshal(reply.Body, result))
	}
	c.View(func(m *model.Browser) { p.Browser = m.Name })
	p.Declared = slices.Concat(manifest.Permissions, manifest.Hosts)
	p.Granted = slices.Concat(granted.Permissions, granted.Origins)
	slices.Sort(p.Declared)
	slices.Sort(p.Granted)
	return p, err
}
