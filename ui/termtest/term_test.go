package termtest_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"github.com/tabtiller/tabtiller/ui/termtest"
)

// echo is a program that shows each message it gets.
type echo string

func (echo) Init() tea.Cmd { return tea.RequestBackgroundColor }

func (e echo) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var note string
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if msg.String() == "q" {
			return e, tea.Quit
		}
		note = msg.String()
	case tea.PasteMsg:
		note = "paste:" + msg.Content
	case tea.MouseClickMsg, tea.MouseWheelMsg:
		m := msg.(tea.MouseMsg).Mouse()
		note = fmt.Sprintf("%v@%d,%d", m.Button, m.X, m.Y)
	case tea.WindowSizeMsg:
		note = fmt.Sprintf("%dx%d", msg.Width, msg.Height)
	case tea.BackgroundColorMsg:
		note = fmt.Sprint("dark:", msg.IsDark())
	default:
		return e, nil
	}
	return e + echo(note) + " ", nil
}

func (e echo) View() tea.View {
	v := tea.NewView("日本 \x1b[1mready\x1b[m\n" + string(e))
	v.AltScreen, v.MouseMode = true, tea.MouseModeCellMotion
	return v
}

func TestMain(m *testing.M) {
	if os.Getenv("TERMTEST_ECHO") == "" {
		m.Run()
	} else if _, err := tea.NewProgram(echo("")).Run(); err != nil {
		os.Exit(1)
	}
}

func startEcho(t *testing.T, opts ...termtest.Option) *termtest.Term {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "TERMTEST_ECHO=1")
	return termtest.Start(t, cmd, 160, 10, opts...)
}

func TestInputArrivesAsNamed(t *testing.T) {
	term := startEcho(t, termtest.Light())
	term.Sees("160x10", "dark:false")
	keys := strings.Fields("esc j esc esc G enter ctrl+r up tab shift+tab space backspace pgdown alt+b é")
	term.Press(keys...)
	term.Paste("q q")
	term.Click(term.Find("ready"))
	term.Wheel(1, 2, -1)
	term.Sees(strings.Join(keys, " ") + " paste:q q left@5,0 wheelup@1,2")
	term.Resize(150, 8)
	term.Sees("150x8")
	if cell := term.Snapshot().Cells[0][5]; cell.Content != "r" || cell.Style.Attrs != uv.AttrBold {
		t.Errorf("cell 5,0 = %+v, want a bold r", cell)
	}
	term.Press("q")
	term.Lacks("ready")
	if code, err := term.Wait(), term.Sane(); code != 0 || err != nil {
		t.Errorf("exit code %d, terminal: %v", code, err)
	}
}

func TestSaneSeesWhatAKilledProgramLeaves(t *testing.T) {
	term := startEcho(t)
	term.Sees("dark:true")
	term.Signal(syscall.SIGKILL)
	term.Wait()
	got := fmt.Sprint(term.Sane())
	for _, want := range []string{"line settings", "alternate screen", "cursor", "mouse", "paste"} {
		if !strings.Contains(got, want) {
			t.Errorf("Sane says nothing of %q: %s", want, got)
		}
	}
}

func TestEnvironmentAndExitCode(t *testing.T) {
	t.Setenv("TERM", "dumb")
	cmd := exec.Command("sh", "-c", `read word; echo "$word $TERM $COLORTERM" >/dev/tty; exit 3`)
	cmd.Env = append(os.Environ(), "COLORTERM=own")
	cmd.Stdin = strings.NewReader("piped\n")
	term := termtest.Start(t, cmd, 80, 5)
	if code, line := term.Wait(), term.Line("piped"); code != 3 || line != "piped xterm-256color own" {
		t.Errorf("exit code %d, line %q", code, line)
	}
}
