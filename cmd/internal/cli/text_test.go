package cli_test

import (
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/termtest"
)

func TestTextStaysText(t *testing.T) {
	const evil = "EVIL\x1b]0;x\x07\u009b31m\u202e\ttab\nline\u2028<b>"
	w := browsertest.Shared(t).Arrange(t, "a b")
	w.Page("evil", `<body><script>
		document.title = document.body.innerText = "EVIL\x1b]0;x\x07\x9b31m\u202e\ttab\nline\u2028<b>";
		setInterval(() => console.log(document.body.innerText), 20)</script>`)
	address := strings.Replace(w.Address("evil"), "://", "://me:hunter2@", 1)
	id := strings.TrimSpace(w.Run(t, "open", address, "--wait", "load").Out)
	w.Run(t, "group", id, "--title", evil)
	w.Run(t, "set", "--window", 1, "--title", evil)
	w.Try(t, "", "adopt", id, "--session", evil)
	w.Run(t, "layout", "save", evil)

	lines := map[string]int{"list": 3, "groups": 1, "windows": 1}
	for _, args := range [][]any{
		{"list"}, {"list", "--json"}, {"list", "--columns", "title,url,group,window,session"}, {"groups"}, {"groups", "--json"}, {"windows"}, {"history"},
		{"close", id, "--dry-run"}, {"duplicate", id, "--dry-run", "--json"}, {"move", id, "--index", 0, "--dry-run"}, {"set", "--group", evil + "?", "--color", "red"},
		{"call", "tabs.get", "[" + id + "]"}, {"peek", id}, {"peek", id, "--json"}, {"eval", id, "document.body.innerText"}, {"eval", id, "throw Error(document.body.innerText + location.href)"},
		{"console", id, "--limit", 1}, {"layout", "list"}, {"layout", "show", evil}, {"layout", "diff", evil}, {"__complete", "close", ""},
		{"layout", "export", evil}, {"layout", "export", evil, "--format", "markdown"}, {"layout", "export", evil, "--format", "onetab"}, {"layout", "export", evil, "--format", "html"},
	} {
		r := w.Try(t, "", args...)
		if printed := r.Out + r.Err; printed == "" || strings.ContainsFunc(printed, func(r rune) bool { return model.Unsafe(r) && r != '\t' && r != '\n' }) {
			t.Errorf("%q printed %q", args, printed)
		}
		if want, counted := lines[args[0].(string)]; counted && len(args) == 1 {
			rows := strings.Split(strings.TrimSuffix(r.Out, "\n"), "\n")
			if len(rows) != want || strings.Count(rows[0], "\t") != strings.Count(rows[want-1], "\t") {
				t.Errorf("%q printed %q", args, r.Out)
			}
		}
		term := termtest.Start(t, w.Command(args...), 400, 50)
		term.Wait()
		if raw := string(term.Raw()); strings.Contains(raw, "hunter2") || strings.ContainsAny(raw, "\x07\u009b\u202e") {
			t.Errorf("%q showed %q", args, raw)
		}
	}

	// A script still gets the exact text.
	if groups := decode[[]struct{ Title string }](t, w.Run(t, "groups", "--json")); groups[0].Title != evil {
		t.Errorf("the group's title is %q", groups[0].Title)
	}
	w.Try(t, "", "release", id)
	w.Run(t, "layout", "delete", evil)
}
