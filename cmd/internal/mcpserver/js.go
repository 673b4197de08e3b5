package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/js"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

const aboutJS = "Run JavaScript outside any page, with await; variables last between calls. Returns the last value and console.log. " +
	"browser.tabs.list(), .get(id), .open(url) give tabs with peek, evaluate, snapshot, click, fill, press, navigate, wait."

// jsTime outlasts the hub's wait for the person, and ends before a client gives up at 60 s.
const jsTime = 55 * time.Second

type scripted struct {
	Value json.RawMessage `json:"value,omitempty"`
	Logs  []string        `json:"logs,omitempty"`
}

// jsTools offers JavaScript that uses the agent's own connection, and so has its limits.
// The caller closes the session.
func (s *server) jsTools() *js.Session {
	session := js.New(s.hub)
	add(s, "js", acts, aboutJS, func(ctx context.Context, in struct {
		Code string `json:"code"`
	}) (out scripted, err error) {
		out.Value, err = session.Run(ctx, in.Code, jsTime, func(line string) { out.Logs = append(out.Logs, line) })
		if err != nil && len(out.Logs) > 0 {
			err = fmt.Errorf("%w\nBefore that, console.log wrote:\n%s", err, strings.Join(out.Logs, "\n"))
		}
		return out, err
	})
	add(s, "js_reset", acts, "Drop the variables and watches of js.", func(ctx context.Context, _ struct{}) (wire.JSReset, error) {
		ctx, stop := context.WithTimeoutCause(ctx, longestWait, model.Errorf(model.OutcomeUnknown, "the reset is not over"))
		defer stop()
		return session.Reset(ctx)
	})
	return session
}
