package mcpserver

import (
	"context"
	"encoding/json"
	"time"

	"github.com/tabtiller/tabtiller/model"
)

const (
	maxCommands = 50
	// batchTime ends a batch before its client gives up on it.
	batchTime = 55 * time.Second
	// resultRoom is kept for the result of each command that is still to run.
	resultRoom = 150
)

type command struct {
	Method string         `json:"method"`
	Params map[string]any `json:"params,omitempty"`
}

type commands struct {
	Commands []command `json:"commands"`
}

// batched has the results of the commands that were done, and the session's tabs once.
type batched struct {
	Done    int               `json:"done"`
	Results []json.RawMessage `json:"results"`
	Tabs    json.RawMessage   `json:"tabs,omitempty"`
	Current json.RawMessage   `json:"activeTabId,omitempty"`
	pictures
}

func (s *server) batchTool() {
	add(s, "batch", acts, "Run tools in order, stopping at the first failure. method is a tool's name.", s.batch)
}

// prepareAll checks every command before any runs.
func (s *server) prepareAll(list []command) ([]call, error) {
	if len(list) == 0 || len(list) > maxCommands {
		return nil, model.Errorf(model.Usage, "a batch has 1 to %d commands", maxCommands)
	}
	var calls []call
	for i, c := range list {
		t := s.tools[c.Method]
		if t == nil || c.Method == "batch" {
			return nil, model.Errorf(model.Usage, "nothing was done: command %d: a batch has no tool %.40q", i+1, c.Method)
		}
		run, err := t.prepare(mustEncode(c.Params))
		if err != nil {
			return nil, model.Errorf(model.Usage, "nothing was done: command %d: %v", i+1, err)
		}
		calls = append(calls, run)
	}
	return calls, nil
}

func (s *server) batch(ctx context.Context, in commands) (out batched, err error) {
	calls, err := s.prepareAll(in.Commands)
	if err != nil {
		return out, err
	}
	limited, stop := context.WithTimeout(ctx, batchTime)
	defer stop()
	out.Results = []json.RawMessage{}
	room := budgetOf(ctx) - noteRoom
	for i, run := range calls {
		method := in.Commands[i].Method
		r := reply{err: limited.Err()}
		if r.err == nil {
			r = run(limited, s.share(room, in.Commands[i+1:]))
		}
		result := out.takeTabs(method, r.text)
		if r.err != nil {
			err = stopped(limited, i, method, r.err)
			break
		}
		out.Done++
		out.Results = append(out.Results, result)
		out.images = append(out.images, r.images...)
		room -= size(result) + 1
	}
	if out.Tabs == nil {
		out.takeTabs("", mustEncode(s.holding(ctx)))
	}
	return out, err
}

// share is the budget of a command: the later ones that read get as much as it does.
func (s *server) share(room int, later []command) int {
	readers := 1
	for _, c := range later {
		if s.tools[c.Method].access == reads {
			readers++
		} else {
			room -= resultRoom
		}
	}
	return max(room/readers, leastBudget)
}

// takeTabs returns a result without the session's tabs, which the batch keeps as the latest.
func (b *batched) takeTabs(method string, result json.RawMessage) json.RawMessage {
	fields := fieldsOf(result)
	b.Tabs = nil
	b.Current = fields.take("activeTabId")
	// Those of list_tabs are what it was asked for, and may be only some.
	if b.Current != nil && method != "list_tabs" {
		b.Tabs = fields.take("tabs")
		fields.take("session")
	}
	return fields.encode()
}

// stopped is the failure of a batch at the command with an index.
func stopped(limited context.Context, index int, method string, err error) error {
	if limited.Err() != nil {
		err = model.Errorf(model.OutcomeUnknown,
			"the batch was cancelled or ran out of its %s, perhaps midway: check, and send the rest again", batchTime)
	}
	return model.Errorf(model.CodeOf(err), "command %d (%s) failed, so none after it ran: %v", index+1, method, err)
}
