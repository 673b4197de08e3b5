// Package shell reads JavaScript at a prompt, or line by line from a pipe.
package shell

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/js/engine"
	"github.com/tabtiller/tabtiller/bridge/js/source"
	"github.com/tabtiller/tabtiller/model"
)

// Backend does what is typed, and prints the outcome.
type Backend interface {
	// Session is the session's present name.
	Session() string
	// PrintTo sends all later output to out.
	PrintTo(out io.Writer)
	Say(line string)
	Run(ctx context.Context, code string) error
	// Value is Run without the printing.
	Value(ctx context.Context, code string) (json.RawMessage, error)
	Reset(ctx context.Context) error
	// Adopt runs a guided adoption, which the end of keys cancels.
	Adopt(ctx context.Context, reason string, keys io.Reader) error
}

const help = `.adopt [REASON]  be guided to lend a tab, which becomes the variable tab
.reset           drop the variables and close the watches
.exit            leave, as Ctrl-D does; the variables stay for next time
Tab completes. Ctrl-C cancels the line, the code or the adoption.
Try: await chrome.tabs.query({active: true})`

var commands = []string{".adopt", ".exit", ".help", ".reset"}

// entry gathers lines until they are a command or whole code.
type entry struct{ lines []string }

func (e *entry) add(line string) (text string, complete bool) {
	e.lines = append(e.lines, line)
	text = strings.Join(e.lines, "\n")
	if name, _ := commandOf(text); name == "" && source.Incomplete(text) {
		return "", false
	}
	e.lines = nil
	return text, true
}

// commandOf splits a dot command from its argument. Code, even .5, has no name.
func commandOf(text string) (name, argument string) {
	text = strings.TrimSpace(text)
	if len(text) < 2 || text[0] != '.' || text[1] < 'a' || text[1] > 'z' {
		return "", ""
	}
	name, argument, _ = strings.Cut(text, " ")
	return name, strings.TrimSpace(argument)
}

// perform does one entry, and says why if it fails. It returns io.EOF for .exit.
func perform(ctx context.Context, b Backend, text string, keys io.Reader) (err error) {
	switch name, argument := commandOf(text); name {
	case "":
		if strings.TrimSpace(text) != "" {
			err = b.Run(ctx, text)
		}
	case ".adopt":
		err = b.Adopt(ctx, argument, keys)
	case ".reset":
		err = b.Reset(ctx)
	case ".help":
		sayLines(b, help)
	case ".exit":
		return io.EOF
	default:
		err = model.Errorf(model.Usage, "there is no %.40s: .help lists the commands", name)
	}
	switch code := model.CodeOf(err); {
	case code == model.Cancelled && ctx.Err() != nil && !strings.HasSuffix(err.Error(), engine.ErrLost.Error()):
		b.Say("Cancelled")
	case code == model.Failed:
		sayLines(b, err.Error())
	case err != nil:
		sayLines(b, string(code)+": "+err.Error())
	}
	return err
}

func sayLines(b Backend, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		b.Say(line)
	}
}

// Script does each entry of in, with no prompt, and reports whether any failed.
func Script(ctx context.Context, b Backend, in io.Reader) (failed bool, err error) {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for reader := bufio.NewReader(in); ; {
			line, err := reader.ReadString('\n')
			lines <- strings.TrimRight(line, "\r\n")
			if err != nil {
				return
			}
		}
	}()
	// The next lines are code, so an adoption gets no keys.
	noKeys, unused := io.Pipe()
	defer unused.Close()
	var pending entry
	for {
		select {
		case <-ctx.Done():
			return failed, ctx.Err()
		case line, more := <-lines:
			if !more {
				// What is left is incomplete, and its error says how.
				return perform(ctx, b, strings.Join(pending.lines, "\n"), noKeys) != nil || failed, nil
			}
			if text, complete := pending.add(line); complete {
				err := perform(ctx, b, text, noKeys)
				if errors.Is(err, io.EOF) {
					return failed, nil
				}
				failed = failed || err != nil
			}
		}
	}
}
