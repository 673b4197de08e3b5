package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/anmitsu/go-shlex"
	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui"
)

// The box that shows a command's output is this wide at most, and this much
// narrower than the terminal.
const lineWidth, lineMargin = 110, 8

// inside returns an app for one command typed in the UI.
func (a *app) inside(output *strings.Builder) *app {
	return &app{paths: a.paths, hub: a.hub, stdin: strings.NewReader(""), stdout: output, stderr: output, width: min(lineWidth, a.width-lineMargin), inUI: true, browser: a.browser}
}

// runLine runs a command typed on the UI's command line, and returns all that it printed.
func (a *app) runLine(ctx context.Context, line string, marked *ui.Marked) (string, error) {
	args, err := shlex.Split(line, true)
	if err != nil {
		return "", usage("the line has a quote that is not closed")
	}
	var output strings.Builder
	inside := a.inside(&output)
	inside.marked = marked
	err = inside.run(ctx, args)
	return output.String(), err
}

// takeMarked gives the UI's marked tabs, if there are any, to an intent that names no tabs.
func (a *app) takeMarked(in *intent.Intent) error {
	if a.marked == nil || len(a.marked.Tabs) == 0 || len(in.Tabs) > 0 || in.Query+in.Group+in.Window != "" || in.Previous {
		return nil
	}
	a.marked.Used = !in.DryRun
	in.Browser = a.marked.Browser
	in.Tabs = a.marked.Tabs
	if spared := a.marked.Spared; len(spared) > 0 && !in.Force && (in.Kind == intent.Close || in.Kind == intent.Sleep) {
		a.say("Spared %s: pinned, playing or edited", model.Count(len(spared), "tab"))
		in.Tabs = slices.DeleteFunc(slices.Clone(in.Tabs), func(id model.TabID) bool { return slices.Contains(spared, id) })
	}
	if len(in.Tabs) == 0 {
		return errNoInput
	}
	return nil
}

// completeLine returns the words that can finish the last one of a line, each
// perhaps with a tab and a description behind it.
func (a *app) completeLine(line string) (candidates []string) {
	// The mark keeps an empty last word, and the quote closes one that is open.
	args, err := shlex.Split(line+"\x01", true)
	if err != nil {
		args, err = shlex.Split(line+"\x01\"", true)
		if err != nil {
			return nil
		}
	}
	typed := strings.TrimSuffix(args[len(args)-1], "\x01")
	args[len(args)-1] = typed
	var output, ignored strings.Builder
	if !completable(a.inside(&ignored).root(""), args[:len(args)-1], typed) {
		return nil
	}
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

// completable reports whether cobra can make sense of the words before the one
// being typed. Where it cannot, it complains straight to the terminal.
func completable(root *cobra.Command, words []string, typed string) bool {
	root.InitDefaultHelpCmd()
	cmd, rest, err := root.Find(words)
	if err != nil {
		return false
	}
	// A flag's value may be still to come, so only its name is checked.
	flag, _, hasValue := strings.Cut(typed, "=")
	if last := len(rest) - 1; !hasValue && last >= 0 && strings.HasPrefix(rest[last], "-") && !strings.Contains(rest[last], "=") && !strings.HasPrefix(typed, "-") {
		flag = rest[last]
		rest = rest[:last]
		hasValue = true
	}
	if cmd.ParseFlags(rest) != nil {
		return false
	}
	name := strings.TrimLeft(flag, "-")
	return !hasValue || !strings.HasPrefix(flag, "-") || cmd.Flag(name) != nil || len(name) == 1 && cmd.Flags().ShorthandLookup(name) != nil
}
