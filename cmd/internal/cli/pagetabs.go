package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// pageTabs is the tabs that a command on pages is for: its TABS, narrowed by a --query.
type pageTabs struct {
	*app
	query string
}

func (a *app) newPageTabs(cmd *cobra.Command) *pageTabs {
	p := &pageTabs{app: a}
	a.sessionFlag(cmd, "act for this `SESSION`")
	cmd.Flags().VarP(filled{&p.query}, "query", "q", "the tabs that match this `QUERY`")
	cmd.ValidArgsFunction = a.completeTabs
	return p
}

// find returns the tabs. One says that a single id named them, so that the answer is
// printed bare: its shape never depends on how many tabs happen to match.
func (p *pageTabs) find(ctx context.Context, words []string) (tabs []model.TabID, one bool, err error) {
	if len(words) == 0 && p.query == "" {
		return nil, false, usage("say which tab: give its id, - for the ids on stdin, or a --query")
	}
	tabs, err = p.parseTabs(ctx, words)
	switch {
	case errors.Is(err, errNoInput):
		return nil, false, nil
	case err != nil || p.query == "":
		return tabs, len(words) == 1 && words[0] != "-", err
	}
	selected, err := p.selectTabs(ctx, intent.Intent{Tabs: tabs, Query: p.query})
	tabs = nil
	for _, in := range selected {
		tabs = append(tabs, model.IDs(in.tabs)...)
	}
	return tabs, false, err
}

// tabAnswer is what one of several tabs answered: one of Page, Value and Error.
type tabAnswer struct {
	Tab   model.TabID  `json:"tabId"`
	Page  any          `json:"page,omitempty"`
	Value any          `json:"value,omitempty"`
	Error *model.Error `json:"error,omitempty"`
}

// each asks one tab after another, and goes on past those that fail. With asJSON it prints
// the answers as an array. The exit code is 4 if any outcome is unknown, and otherwise 1
// if any tab failed.
func (p *pageTabs) each(ctx context.Context, tabs []model.TabID, asJSON bool, ask func(*tabAnswer) error) error {
	answers := make([]tabAnswer, len(tabs))
	var failure error
	for i, tab := range tabs {
		answer := &answers[i]
		answer.Tab = tab
		err := ask(answer)
		switch {
		case err == nil:
			continue
		case ctx.Err() != nil, i == 0 && model.CodeOf(err) == model.NoBrowser:
			return err
		}
		answer.Error = model.AsError(err)
		p.say("tabtiller: tab %d: %s", tab, answer.Error.Message)
		switch {
		case answer.Error.Code == model.OutcomeUnknown:
			failure = exitCode(4)
		case failure == nil:
			failure = exitCode(1)
		}
	}
	if asJSON {
		if err := p.printValue(answers); err != nil {
			return err
		}
	}
	return failure
}

// readCode returns the text of a file, or for - that of stdin.
func (a *app) readCode(ctx context.Context, path string) (string, error) {
	text, err := interruptible(ctx, func() ([]byte, error) {
		if path == "-" {
			return io.ReadAll(a.stdin)
		}
		return os.ReadFile(path)
	})
	if err != nil {
		return "", fmt.Errorf("reading the code: %w", err)
	}
	code := strings.TrimPrefix(string(text), "\ufeff")
	if strings.TrimSpace(code) == "" {
		return "", usage("there is no code to run in %q", path)
	}
	return code, nil
}
