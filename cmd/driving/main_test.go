package driving

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model"
)

func TestMain(m *testing.M) { bt.Main(m) }

// tab is one in the background, which commands act on.
type tab struct {
	*bt.World
	t  *testing.T
	id model.TabID
}

func serve(w *bt.World, name, body string) {
	w.Page(name, "<!doctype html><title>"+name+`</title><link rel="icon" href="data:,">`+body)
}

// open shows a page behind another, which must still be in front when the test ends.
func open(t *testing.T, body string) tab {
	t.Helper()
	w := bt.Shared(t)
	serve(w, "page", body)
	w.Arrange(t, "front page")
	return tab{w, t, w.ID(t, "page")}
}

// does runs a command on the tab, and checks that it prints each of wants.
func (p tab) does(command []any, wants ...string) string {
	p.t.Helper()
	out := p.Run(p.t, append([]any{command[0], p.id}, command[1:]...)...).Out
	for _, want := range wants {
		if !strings.Contains(withoutRefs(out), want) {
			p.t.Errorf("%v printed no %q:\n%s", command, want, out)
		}
	}
	return out
}

func (p tab) fails(text string, command ...any) {
	p.t.Helper()
	p.Fails(p.t, 1, text, append([]any{command[0], p.id}, command[1:]...)...)
}

// holds waits until an expression has a value in the page.
func (p tab) holds(js, want string) {
	p.t.Helper()
	bt.Eventually(p.t, func() error {
		if got := strings.TrimSpace(p.Run(p.t, "eval", p.id, js).Out); got != want {
			return fmt.Errorf("%s is %s, not %s", js, got, want)
		}
		return nil
	})
}

func words(all ...any) []any { return all }

func withoutRefs(text string) string {
	return regexp.MustCompile(`\[e\d+ `).ReplaceAllString(text, "[")
}

// refOf returns the ref of the control that a snapshot shows with some words.
func refOf(t *testing.T, snapshot, control string) string {
	t.Helper()
	match := regexp.MustCompile(`\[(e\d+) ` + regexp.QuoteMeta(control)).FindStringSubmatch(snapshot)
	if match == nil {
		t.Fatalf("there is no %s in:\n%s", control, snapshot)
	}
	return match[1]
}
