package cli

import (
	"context"
	"strings"

	"github.com/anmitsu/go-shlex"
	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/model"
)

// lineWidth is the width that tables are cut to on the UI's command line.
const lineWidth = 110

// inside returns an app for one command typed in the UI.
func (a *app) inside(output *strings.Builder) *app {
	return &app{paths: a.paths, hub: a.hub, stdin: strings.NewReader(""), stdout: output, stderr: output, width: lineWidth, inUI: true, browser: a.browser}
}

// runLine runs a command typed on the UI's command line, and returns all that it printed.
func (a *app) runLine(ctx context.Context, line string) (string, error) {
	args, err := shlex.Split(line, true)
	if err != nil {
		return "", usage("the line has a quote that is not closed")
	}
	var output strings.Builder
	err = a.inside(&output).run(ctx, args)
	return output.String(), err
}

// completeLine returns the words that can finish the last one of a line, each
// perhaps with a tab and a description behind it.
func (a *app) completeLine(line string) (candidates []string) {
	// The mark keeps an empty last word, and the quote closes one that is open.
	args, err := shlex.Split(line+"\x01", true)
	if err != nil {
		if args, err = shlex.Split(line+"\x01\"", true); err != nil {
			return nil
		}
	}
	typed := strings.TrimSuffix(args[len(args)-1], "\x01")
	args[len(args)-1] = typed
	var output, ignored strings.Builder
	inside := a.inside(&output)
	inside.stderr = &ignored
	if inside.run(context.Background(), append([]string{cobra.ShellCompRequestCmd}, args...)) != nil {
		return nil
	}
	for candidate := range strings.SplitSeq(strings.TrimSpace(output.String()), "\n") {
		word, about, _ := strings.Cut(candidate, "\t")
		if !strings.HasPrefix(word, ":") && strings.HasPrefix(model.Fold(word), model.Fold(typed)) {
			if strings.ContainsAny(word, ` '"\`) {
				word = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
			}
			candidates = append(candidates, strings.TrimSuffix(word+"\t"+about, "\t"))
		}
	}
	return candidates
}
