package browsertest

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Display starts an X server of the test's own, and returns the DISPLAY=
// setting that reaches it.
func Display(tb testing.TB, width, height int) string {
	tb.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", fmt.Sprintf("%dx%dx24", width, height), "-nolisten", "tcp")
	out, err := server.StdoutPipe()
	Must(tb, err)
	Must(tb, server.Start())
	tb.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait() // It ends by that signal.
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	Must(tb, err)
	return "DISPLAY=:" + strings.TrimSpace(number)
}
