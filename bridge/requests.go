package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// Status describes the hub. With wait, it is an error if no browser connects soon.
func (c *Client) Status(ctx context.Context, wait bool) (wire.Status, error) {
	return ask(ctx, c, wire.OpStatus, wire.StatusRequest{Wait: wait})
}

// Stop ends the hub. With stay, clients that are running leave it down.
func (c *Client) Stop(ctx context.Context, stay bool) error {
	peer, err := c.connect(ctx)
	if err != nil {
		return err
	}
	peer.Ask(string(wire.OpStop), wire.StopRequest{Stay: stay}, nil)
	awaitEnd(ctx, peer)
	return ctx.Err()
}

// State returns a copy of the mirror.
func (c *Client) State(ctx context.Context) (model.State, error) {
	return ask(ctx, c, wire.OpState, c.target)
}

// List returns the "tabs" that match a query, the "groups" or the "windows" as
// a JSON array of wire.TabRow, wire.GroupRow or wire.WindowRow.
func (c *Client) List(ctx context.Context, of, query string) (json.RawMessage, error) {
	return c.Lines(ctx, of, query)
}

// Lines is List for a terminal or a pipe: a line for each row, with only some
// columns, as clean text divided by tabs.
func (c *Client) Lines(ctx context.Context, of, query string, columns ...string) ([]byte, error) {
	request := wire.ListRequest{Target: c.target, Of: of, Query: query, Sort: c.order, Columns: columns}
	text, err := askReporting(ctx, c, wire.OpList, request, c.unsearched)
	if err != nil {
		return nil, err
	}
	return text, nil
}

// Sorted returns a client of the same connection that lists tabs in one of intent.Orders.
func (c *Client) Sorted(by string) *Client {
	other := *c
	other.order = by
	return &other
}

// Columns is Lines cut into cells.
func (c *Client) Columns(ctx context.Context, of, query string, columns ...string) (rows [][]string, err error) {
	text, err := c.Lines(ctx, of, query, columns...)
	for line := range strings.Lines(string(text)) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	return rows, err
}

// Tabs returns the tabs that match a query, in strip order.
func (c *Client) Tabs(ctx context.Context, query string) (tabs []wire.TabRow, err error) {
	raw, err := c.List(ctx, "tabs", query)
	if err != nil {
		return nil, err
	}
	return tabs, wire.Unmarshal(raw, &tabs)
}

// Do carries out an intent. Beside an error, the outcome says how far it got.
// Progress may be nil, and must not wait for the client.
func (c *Client) Do(ctx context.Context, in intent.Intent, progress func(intent.Progress)) (intent.Outcome, error) {
	return askReporting(ctx, c, wire.OpDo, wire.DoRequest{Target: c.target, Intent: in}, progress)
}

// History returns what can be undone, redone and reopened.
func (c *Client) History(ctx context.Context) (intent.History, error) {
	return ask(ctx, c, wire.OpHistory, c.target)
}

// NameBrowser gives the client's browser a lasting name.
func (c *Client) NameBrowser(ctx context.Context, name string) error {
	_, err := ask(ctx, c, wire.OpName, wire.NameRequest{Target: c.target, Name: name})
	return err
}

// Call makes one chrome.* call, such as "tabs.query", and returns its result.
// A deadline on ctx replaces the usual one. When it passes, or the connection
// breaks, the error is OUTCOME_UNKNOWN and the call is not sent again.
func (c *Client) Call(ctx context.Context, method string, args ...any) (json.RawMessage, error) {
	request := wire.CallRequest{Target: c.target, Method: method, Args: make([]json.RawMessage, len(args))}
	for i, arg := range args {
		var err error
		request.Args[i], err = json.Marshal(arg)
		if err != nil {
			return nil, fmt.Errorf("argument %d of %s: %w", i, method, err)
		}
	}
	if deadline, ok := ctx.Deadline(); ok {
		request.Timeout = max(time.Until(deadline), 1)
	}
	return ask(ctx, c, wire.OpCall, request)
}
