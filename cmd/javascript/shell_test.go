package javascript

import (
	"fmt"
	"strings"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/ui/termtest"
)

type shell struct{ *termtest.Term }

func startShell(t *testing.T, w *bt.World) shell {
	s := shell{termtest.Start(t, w.Command("shell"), 110, 70, termtest.Timeout(bt.Patience))}
	s.at("main>")
	return s
}

// at waits until the screen ends with this text.
func (s shell) at(text string) {
	s.Until("the screen to end with "+text, func(screen string) bool { return strings.HasSuffix(strings.TrimSpace(screen), text) })
}

func (s shell) enter(line string) {
	s.Type(line)
	s.Press("enter")
}

func TestShellEditsCompletesAndRemembers(t *testing.T) {
	w := arrange(t, "*a b")
	s := startShell(t, w)
	s.Type("const found = await chrome.tabs.qu")
	s.Press("tab")
	s.at("chrome.tabs.query")
	s.enter("({")
	s.at("...")
	s.enter("})")
	s.Type("chrome.tabGroups.")
	s.Press("tab")
	s.Sees("onMoved  onRemoved")
	s.Press("ctrl+c")
	s.Type("fou")
	s.Press("tab")
	s.Type(".len")
	s.Press("tab")
	s.enter(" * 111")
	s.at("222\nmain>")
	s.Paste("found\n\t.map(t => t.title)\n\t.join('+')")
	s.at(".join('+')")
	s.Press("enter")
	s.at("\"a+b\"\nmain>")
	s.enter("found.length * 333")
	s.at("666\nmain>")
	s.Type("abandoned")
	s.Press("ctrl+c", "ctrl+d")
	if code := s.Wait(); code != 0 {
		t.Errorf("the shell ended with %d", code)
	}
	bt.Must(t, s.Sane())

	s = startShell(t, w)
	s.Press("up", "enter")
	s.at("666\nmain>")
}

func TestCtrlCLeavesTheShellRunning(t *testing.T) {
	w := arrange(t, "*a b")
	s := startShell(t, w)
	s.enter("let n = [1,")
	s.Press("ctrl+c")
	s.at("^C\nmain>")
	s.enter("let n = 42; console.log('spin' + 'ning'); for (;;);")
	s.at("spinning")
	s.Press("ctrl+c")
	s.at("Cancelled\nmain>")
	s.enter(".adopt")
	s.Sees("Ctrl-C cancels")
	s.Press("ctrl+c")
	s.at("Cancelled\nmain>")
	w.Is(t, "a b")
	s.enter("n + 1")
	s.at("43\nmain>")

	s.enter(".adopt the second one")
	s.Sees("“main”: the second one")
	bt.Eventually(t, func() error {
		state, err := w.Client.State(bt.Context(t))
		if err != nil || len(state.Browsers[0].Notes.Adoptions) == 0 {
			return fmt.Errorf("there is no adoption: %w", err)
		}
		return w.Client.Pick(bt.Context(t), state.Browsers[0].Notes.Adoptions[0].ID, w.ID(t, "b"))
	})
	s.Sees("const tab =")
	s.at("main>")
	s.enter("await browser.nameSession('work'); (await tab.peek()).title")
	s.at("\"b\"\nwork>")
	s.enter("void await browser.finish()")
	s.enter(".reset")
	s.Sees("Reset “work”")
}

func TestShellReadsAPipe(t *testing.T) {
	w := arrange(t, "*a")
	r := w.Try(t, "const o = {\n n: 1 }\nmissing\no.n\n.exit\n2\n", "shell")
	if r.Code != 1 || r.Out != "1\n" || !strings.Contains(r.Err, "ReferenceError") {
		t.Errorf("the shell ended with %+v", r)
	}
}
