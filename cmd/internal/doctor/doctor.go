// Package doctor checks everything between the user and their browser, and
// gives each failure its cure. It needs none of it to work.
package doctor

import (
	"context"
	"fmt"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/wire"
)

// Finding is one result of a check. One that is not OK has a cure.
type Finding struct {
	Check  string `json:"check"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Cure   string `json:"cure,omitempty"`
}

// exam is one run of the checks, with what the earlier ones have learnt.
type exam struct {
	ctx    context.Context
	paths  settings.Paths
	client *bridge.Client
	// setup is nil without a set-up, and hub without a hub that answers.
	setup *settings.Setup
	hub   *wire.Status

	check    string
	findings []Finding
}

// Examine runs the checks in order. One that depends on something that has
// failed says nothing. Like any command, it starts the hub if there is none.
func Examine(ctx context.Context, paths settings.Paths, client *bridge.Client) []Finding {
	e := &exam{ctx: ctx, paths: paths, client: client}
	for _, check := range []struct {
		name string
		run  func()
	}{
		{"config", e.config},
		{"setup", e.pairing},
		{"extension", e.files},
		{"port", e.port},
		{"hub", e.reachHub},
		{"version", e.version},
		{"browser", e.browsers},
		{"permissions", e.permissions},
		{"round trip", e.roundTrip},
		{"watches", e.watches},
		{"debugger", e.attachments},
		{"javascript", e.javascript},
		{"backups", e.backups},
	} {
		e.check = check.name
		check.run()
	}
	return e.findings
}

func (e *exam) pass(format string, args ...any) {
	e.findings = append(e.findings, Finding{Check: e.check, OK: true, Detail: fmt.Sprintf(format, args...)})
}

func (e *exam) fail(cure, format string, args ...any) {
	e.findings = append(e.findings, Finding{Check: e.check, Detail: fmt.Sprintf(format, args...), Cure: cure})
}
