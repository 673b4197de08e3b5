package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tabtiller/tabtiller/model"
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
