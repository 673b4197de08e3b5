package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/charmbracelet/x/ansi"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

// Command is one of the person's own.
type Command struct {
	Action keymap.Action
	// Run is a line for the shell, and Input the format in which the tabs arrive on its stdin.
	Name, Run, Input string
	// Terminal hands it the screen.
	Terminal bool
}

// maxOutput is how much of what a command prints is shown.
const maxOutput = 256 << 10

// runCommand runs a command on the selected tabs. They reach it only as data on its stdin.
func (b *Browse) runCommand(c Command) {
	input, count := b.selectedAs(c.Input)
	marks := b.Tree.ClearMarks()
	ended := func(output string, err error) {
		if err != nil {
			b.Tree.RestoreMarks(marks)
			err = fmt.Errorf("%s failed: %w", c.Name, err)
		}
		output = strings.TrimSpace(ansi.Strip(output))
		if err == nil && !strings.Contains(output, "\n") {
			output = c.Name + ": " + cmp.Or(output, model.Count(count, "tab"))
		}
		b.showOutput(c.Name, "", output, err)
	}
	if c.Terminal {
		b.Send(tea.ExecProcess(shell(context.Background(), c.Run, input), func(err error) tea.Msg {
			return state.Callback(func() { ended("", err) })
		}))
		return
	}
	b.StartJob(func(ctx context.Context, _ func(intent.Progress)) state.Callback {
		var output head
		cmd := shell(ctx, c.Run, input)
		cmd.Stdout, cmd.Stderr = &output, &output
		// A program that it leaves running, as clipboard tools do, keeps the pipes open.
		cmd.WaitDelay = 200 * time.Millisecond
		err := cmd.Run()
		if errors.Is(err, exec.ErrWaitDelay) {
			err = nil
		}
		return func() { ended(string(output), err) }
	})
}

func shell(ctx context.Context, line, input string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "sh", "-c", line)
	if runtime.GOOS == "windows" {
		cmd = exec.CommandContext(ctx, "cmd", "/c", line)
	}
	cmd.Stdin = strings.NewReader(input)
	return cmd
}

// head keeps the first maxOutput bytes that are written to it.
type head []byte

func (h *head) Write(data []byte) (int, error) {
	*h = append(*h, data[:min(len(data), maxOutput-len(*h))]...)
	return len(data), nil
}
