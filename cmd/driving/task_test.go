package driving

import (
	"os/exec"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
)

// `make test` installs the client.
func TestTheOfficialClientDoesAWholeTaskWithNoJavaScript(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "front")
	cmd := exec.CommandContext(t.Context(), "node", "testdata/task/task.js", "tabtiller", "--whole", bt.Binary(t), "mcp", "--allow-site", "localhost")
	cmd.Env = w.Paths.Environ()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	w.Is(t, "front")
}
