// Package page reads and drives pages: through the extension's fixed functions, and
// through one shared debugger attachment for each tab.
package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/devtools"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// AnswerTime is how long a page has to answer something that takes no time.
const AnswerTime = 3 * time.Second

// Service reads and drives pages.
type Service struct {
	registry    *browsers.Registry
	attachments browsers.Guarded[map[*browsers.Conn]map[model.TabID]*Attachment]
}

// New returns the service.
func New(registry *browsers.Registry) *Service {
	return &Service{registry, browsers.Guard(map[*browsers.Conn]map[model.TabID]*Attachment{})}
}

// Observer forgets a connection's attachments, which the extension ends with it.
func (s *Service) Observer() browsers.Observer {
	return browsers.Observer{Left: func(tx *browsers.Tx, c *browsers.Conn) { delete(*s.attachments.In(tx), c) }}
}

// checkOrigin refuses a document that is not where the request thinks. It does not
// say where it is, since the asker may have no right to know.
func checkOrigin(req wire.PageRequest, origin string) error {
	if req.Origin != "" && req.Origin != origin {
		return model.Errorf(model.SiteNotAllowed, "tab %d is no longer at %s", req.Tab, req.Origin)
	}
	return nil
}

// Peek answers wire.OpPeek.
func (s *Service) Peek(r rpc.Request, req wire.PageRequest) (wire.Page, error) {
	c, id, err := s.registry.FindTab(r, req.Browser, req.Tab)
	if err != nil {
		return wire.Page{}, err
	}
	var page wire.Page
	if err := s.checkDialog(c, id); err != nil {
		return wire.Page{}, err
	}
	if err := runFunction(r, c, id, "peek", &page); err != nil {
		return wire.Page{}, err
	}
	if err := checkOrigin(req, page.Origin); err != nil {
		return wire.Page{}, err
	}
	if page.Text == "" && (page.Title == "" || !strings.Contains(page.Type, "html") && page.Type != "") || page.Type == "application/pdf" {
		return wire.Page{}, NoText(id, page.Type)
	}
	return page, nil
}

// NoText is the error for a document of a MIME type in which there is nothing to read.
func NoText(id model.TabID, mimeType string) error {
	reason := "it has no text"
	if mimeType == "application/pdf" {
		reason = "it is a PDF, whose text the browser keeps to itself"
	}
	return model.Unreadable(fmt.Sprintf("tab %d", id), reason+"; a screenshot may show it")
}

// Probe says why a tab's page cannot be read, by trying.
func Probe(ctx context.Context, c *browsers.Conn, id model.TabID) error {
	return runFunction(ctx, c, id, "probe", &struct{}{})
}

// runFunction runs one of the extension's read-only functions in a tab.
func runFunction(ctx context.Context, c *browsers.Conn, id model.TabID, function string, result any) (err error) {
	c.View(func(m *model.Browser) {
		t := m.Tab(id)
		if t == nil {
			err = model.NoTab(id)
			return
		}
		id = t.ID
		err = CheckReadable(c, t)
	})
	if err != nil {
		return err
	}
	reply, err := runner.Wait(ctx, c.Ask(wire.ExtPage, wire.PageCall{Function: function, Tab: id}), AnswerTime)
	if err != nil {
		return explainFailure(ctx, c, id, err)
	}
	return wire.Unmarshal(reply.Body, result)
}

// CDP answers wire.OpCDP.
func (s *Service) CDP(r rpc.Request, req wire.CDPRequest) (result json.RawMessage, err error) {
	var params any
	if len(req.Params) > 0 && string(req.Params) != "null" {
		params = req.Params
	}
	err = s.withDebugger(r, req.Browser, req.Tab, req.Timeout, func(a *Attachment) (err error) {
		if devtools.Frees(req.Method) {
			err = a.awaitAttached(r)
		} else {
			_, err = a.Ping(r)
		}
		if err != nil {
			return err
		}
		return a.Run(r, req.Timeout, req.Method, params, &result)
	})
	return result, err
}

// withDebugger runs use while the debugger is on a tab.
func (s *Service) withDebugger(
	ctx context.Context, ref string, id model.TabID, timeout time.Duration, use func(*Attachment) error,
) error {
	c, id, err := s.registry.FindTab(ctx, ref, id)
	if err != nil {
		return err
	}
	var a *Attachment
	s.registry.Do(func(tx *browsers.Tx) { a, err = s.Attach(tx, c, id) })
	if err != nil {
		return err
	}
	defer s.registry.Do(a.Release)
	err = use(a)
	if timeout > 0 && errors.Is(err, context.Canceled) {
		// The client's deadline passed before its own command was sent.
		return explainFailure(ctx, c, id, model.Errorf(model.OutcomeUnknown, "no answer in time"))
	}
	return err
}
