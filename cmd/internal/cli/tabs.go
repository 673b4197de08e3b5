package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/query"
)

// maxLine bounds a line on stdin: Chrome's longest URL is 2 MiB.
const maxLine = 4 << 20

// errNoInput means that - was given and stdin held no tab, which is not a mistake.
var errNoInput = errors.New("stdin names no tabs")

func parseTab(text string) (model.TabID, error) {
	id, err := strconv.ParseInt(text, 10, 32)
	if err != nil || id <= 0 {
		return 0, usage("%.60q is not a tab's id: `tabtiller list` shows them, and --query finds tabs by their words", text)
	}
	return model.TabID(id), nil
}

// parseTabs reads TABS: ids, and - for the lines on stdin that start with one.
func (a *app) parseTabs(ctx context.Context, args []string) ([]model.TabID, error) {
	return parseWords(ctx, a, args, parseTab)
}

// parseWords reads arguments, of which - stands for the first word of each line on stdin.
func parseWords[ID any](ctx context.Context, a *app, args []string, parse func(string) (ID, error)) (ids []ID, err error) {
	for _, arg := range args {
		if arg == "-" {
			piped, err := pipedWords(ctx, a.stdin, parse)
			if err != nil {
				return nil, err
			}
			ids = append(ids, piped...)
			continue
		}
		id, err := parse(arg)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	if len(args) > 0 && len(ids) == 0 {
		return nil, errNoInput
	}
	return ids, nil
}

func pipedWords[ID any](ctx context.Context, stdin io.Reader, parse func(string) (ID, error)) ([]ID, error) {
	return interruptible(ctx, func() (ids []ID, err error) {
		lines := bufio.NewScanner(stdin)
		lines.Buffer(nil, maxLine)
		for n := 1; lines.Scan(); n++ {
			for first := range strings.FieldsSeq(strings.TrimPrefix(lines.Text(), "\ufeff")) {
				id, err := parse(first)
				if err != nil {
					return nil, fmt.Errorf("stdin, line %d: %w", n, err)
				}
				ids = append(ids, id)
				break
			}
		}
		return ids, lines.Err()
	})
}

// interruptible lets a signal end the wait for a read that cannot be cancelled.
func interruptible[T any](ctx context.Context, read func() (T, error)) (none T, err error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := read()
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// browserTabs is some of a browser's tabs.
type browserTabs struct {
	browser *model.Browser
	tabs    []*model.Tab
}

// selectTabs returns the tabs that an intent is about, in each browser that has any.
func (a *app) selectTabs(ctx context.Context, in intent.Intent) (selected []browserTabs, err error) {
	state, err := a.client().State(ctx)
	if err != nil {
		return nil, err
	}
	q, _ := query.Parse(in.Query) // Select says what is wrong with it.
	hits, err := a.client().SearchText(ctx, q, nil, false)
	if err != nil {
		return nil, err
	}
	var missing error
	for _, b := range state.Browsers {
		hits.Attach(b)
		tabs, unsearched, err := in.Select(b, time.Now())
		a.sayUnsearched(wire.Unsearched{Unknown: unsearched})
		missing = cmp.Or(missing, err)
		if len(tabs) > 0 {
			selected = append(selected, browserTabs{b, tabs})
		}
	}
	if selected == nil {
		return nil, missing
	}
	return selected, nil
}
