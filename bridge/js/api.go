package js

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/apiref"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// api carries out the operations of browser.js. It holds no limits: those are the hub's.
type api struct {
	client  func() *bridge.Client
	watches watches
}

func newAPI(client func() *bridge.Client) *api {
	return &api{client: client, watches: watches{open: map[int]*bridge.Watch{}}}
}

// params has the fields of all operations.
type params struct {
	Tab        model.TabID       `json:"tabId"`
	Method     string            `json:"method"`
	Args       []json.RawMessage `json:"args"`
	Params     json.RawMessage   `json:"params"`
	Expression string            `json:"expression"`
	Action     string            `json:"action"`
	TimeoutMS  int               `json:"timeoutMs"`

	Query    string        `json:"query"`
	URL      string        `json:"url"`
	Activate bool          `json:"activate"`
	Name     string        `json:"name"`
	Keep     []model.TabID `json:"keep"`

	Spec   bridge.WatchSpec `json:"spec"`
	Watch  int              `json:"watchId"`
	Cursor string           `json:"cursor"`
	Limit  int              `json:"limit"`
	Levels []string         `json:"levels"`
	Filter string           `json:"filter"`
	WaitMS int              `json:"waitMs"`

	// raw is all of them, as they came.
	raw []byte
}

type method struct {
	run func(*api, context.Context, params) (any, error)
	// waits marks one that mostly waits, and so is cancelled with the code that called it.
	waits bool
}

var methods = map[string]method{
	"call":     {run: (*api).call},
	"describe": {run: (*api).describe},
	"peek":     {run: (*api).peek},
	"evaluate": {run: (*api).evaluate},
	"cdp":      {run: (*api).cdp},
	"drive":    {run: (*api).drive},
	"wait":     {run: (*api).drive, waits: true},
	"watch":    {run: (*api).watch},
	"read":     {run: (*api).read, waits: true},
	"readOnce": {run: (*api).readOnce, waits: true},
	"close":    {run: (*api).closeWatch},
	"list":     {run: (*api).list},
	"get":      {run: (*api).get},
	"open":     {run: (*api).open, waits: true},
	"release":  {run: (*api).release},
	"name":     {run: (*api).name},
	"finish":   {run: (*api).finish},
}

func (a *api) perform(ctx context.Context, m method, encoded string) (json.RawMessage, error) {
	p := params{raw: []byte(encoded)}
	if err := decode(p.raw, &p); err != nil {
		return nil, err
	}
	result, err := m.run(a, ctx, p)
	if err != nil {
		return nil, err
	}
	if raw, ok := result.(json.RawMessage); ok && len(raw) > 0 {
		return raw, nil
	}
	return json.Marshal(result)
}

// decode reads arguments, and says which one is of the wrong type.
func decode(raw []byte, into any) error {
	err := json.Unmarshal(raw, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return model.Errorf(model.Usage, "%s cannot be this %s", wrong.Field, wrong.Value)
	}
	return err
}

// deadline applies timeoutMs, if it was given.
func (p params) deadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if p.TimeoutMS <= 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, time.Duration(p.TimeoutMS)*time.Millisecond)
}

func (a *api) call(ctx context.Context, p params) (any, error) {
	ctx, stop := p.deadline(ctx)
	defer stop()
	var args []any
	for _, arg := range p.Args {
		args = append(args, arg)
	}
	return a.client().Call(ctx, p.Method, args...)
}

func (a *api) describe(ctx context.Context, p params) (any, error) {
	member, known := apiref.Lookup(p.Method)
	if !known {
		return nil, model.Errorf(model.Usage, "%.80q is not in the reference: %s", p.Method, apiref.Advice(p.Method))
	}
	browsers, _ := a.client().Presence(ctx, p.Method) // The reference stands without a browser.
	return struct {
		apiref.Member
		Browsers []wire.Presence `json:"browsers,omitempty"`
	}{member, browsers}, nil
}

func (a *api) peek(ctx context.Context, p params) (any, error) { return a.client().Peek(ctx, p.Tab) }

func (a *api) evaluate(ctx context.Context, p params) (any, error) {
	ctx, stop := p.deadline(ctx)
	defer stop()
	result, err := a.client().Eval(ctx, p.Tab, p.Expression)
	return result.Value, err
}

func (a *api) cdp(ctx context.Context, p params) (any, error) {
	ctx, stop := p.deadline(ctx)
	defer stop()
	return a.client().CDP(ctx, p.Tab, p.Method, p.Params)
}

func (a *api) drive(ctx context.Context, p params) (any, error) {
	var action wire.Drive
	if err := decode(p.raw, &action); err != nil {
		return nil, err
	}
	return a.client().Drive(ctx, action)
}
