package cli_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// words turns a command line into arguments, with each $name as that tab's id and
// each &name as the id of its window.
func words(t *testing.T, w *browsertest.World, line string) (args []any) {
	t.Helper()
	for word := range strings.FieldsSeq(line) {
		switch word[0] {
		case '$':
			args = append(args, w.ID(t, word[1:]))
		case '&':
			args = append(args, w.Tab(t, word[1:]).WindowID)
		case '~':
			args = append(args, w.Address(word[1:]))
		default:
			args = append(args, word)
		}
	}
	return args
}

// Each command makes its change, undo takes it back exactly, and redo makes it again.
func TestCommandsChangeAndUndo(t *testing.T) {
	for _, group := range []struct {
		before string
		cases  [][2]string
	}{
		{"^p a [R/red: b c] d | e [T/green/collapsed: f g]", [][2]string{
			{"group $a $d --title N --color Gray", "^p [N/grey: a d] [R/red: b c] | e [T/green/collapsed: f g]"},
			{"group $d $e --title R", "^p a [R: b c d] | [R: e] [T: f g]"},
			{"group $p $e --into R", "a [R: p b c e] d | [T: f g]"},
			{"ungroup $b", "^p a b [R: c] d | e [T: f g]"},
			{"ungroup --group T", "^p a [R: b c] d | e f g"},
			{"set --group R --title S --color cyan --collapsed=true", "^p a [S/cyan/collapsed: b c] d | e [T/green/collapsed: f g]"},
			{"move $a $b --index 2", "^p [R: c] a b d | e [T: f g]"},
			{"move $d --index 3", "^p a [R: b d c] | e [T: f g]"},
			{"move $p $b $c $d --window &e", "a | ^p e [T/green/collapsed: f g] [R/red: b c] d"},
			{"move --group R --index 1", "^p [R: b c] a d | e [T: f g]"},
			{"move --group T --window new", "^p a [R: b c] d | e | [T: f g]"},
			{"move $p $c --window new", "a [R: b] d | e [T: f g] | ^p c"},
			{"merge --to &a", "^p a [R/red: b c] d e [T/green/collapsed: f g]"},
			{"pin $c $e", "^p ^c a [R: b] d | ^e [T: f g]"},
			{"unpin $p", "p a [R: b c] d | e [T: f g]"},
			{"close $p $b", "a [R: c] d | e [T: f g]"},
			{"close --group R", "^p a d | e [T: f g]"},
			{"close $e $f $g", "^p a [R: b c] d"},
			{"open ~x ~y --group R --background", "^p a [R: b c x y] d | e [T: f g]"},
			{"open ~x --group New --window &e", "^p a [R: b c] d | e [T: f g] [New: x]"},
			{"duplicate $b $p", "^p ^p a [R: b b c] d | e [T: f g]"},
		}},
		{"^z d@x c@y [m/red: f@y e@x] a@y b@x", [][2]string{
			{"sort --by title", "^z a@y b@x c@y d@x [m: e@x f@y]"},
			{"sort", "^z d@x [m: e@x f@y] b@x c@y a@y"},
			{"sort --by title --query site:y.localhost", "^z d@x a@y c@y [m: f@y e@x] b@x"},
			{"tidy --by-site", "^z [x.localhost: d@x b@x] [y.localhost: c@y a@y] [m: f@y e@x]"},
		}},
		{"^a a a?utm_source=x a?page=2 a#top b [G/red: b] | c a", [][2]string{
			{"dedupe", "^a a?page=2 a#top [G: b] | c"},
		}},
	} {
		w := browsertest.Shared(t).Arrange(t, group.before)
		for _, c := range group.cases {
			if !t.Run(c[0], func(t *testing.T) {
				w.Run(t, append(words(t, w, c[0]), "--dry-run")...)
				w.Is(t, group.before)
				for _, command := range []string{c[0], "redo"} {
					w.Run(t, words(t, w, command)...)
					w.Is(t, c[1])
					w.Loaded(t)
					w.Run(t, "undo")
					w.Is(t, group.before)
					w.Loaded(t)
				}
			}) {
				w.Arrange(t, group.before)
			}
		}
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	const scene = "^p a [R: b c] d | e [R: f]"
	w := browsertest.Shared(t).Arrange(t, scene)
	for _, c := range []struct {
		line string
		code int
		text string
	}{
		{"close", 2, "say which tabs"},
		{"close --group R --query=", 2, "empty"},
		{"close $a --browser=", 2, "empty"},
		{"dedupe --query=", 2, "empty"},
		{"close --query !stie:x", 2, "no such field"},
		{"close $a 7 --json", 1, `"code":"TAB_NOT_FOUND"`},
		{"close --query !group:Typo", 1, "no group"},
		{"close inbox", 2, "not a tab's id"},
		{"group $a --color mauve", 2, "not a colour"},
		{"group $a --into Nope --json", 1, `"code":"GROUP_NOT_FOUND"`},
		{"set --group R --color red", 2, "2 groups are titled"},
		{"move $a --index 0", 2, "pinned"},
		{"move $f --window &a --index 3", 2, "groups do not nest"},
		{"move $a $e", 2, "several windows"},
		{"open javascript:alert(1)", 2, "scripts are not pages"},
		{"focus --query localhost", 2, "only one"},
		{"list --bogus --json", 2, `"code":"USAGE"`},
		{"lisst", 2, "list"},
		{"list --browser Nope", 3, "not connected"},
		{"close --query nothing-matches", 0, "No tab matches"},
		{"close -", 0, "No tabs were given"},
	} {
		w.Fails(t, c.code, c.text, words(t, w, c.line)...)
	}
	w.Is(t, scene)
}

func TestNothingToChangeAddsNoStep(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "^a b c")
	before := w.Run(t, "history", "--json").Out
	for _, line := range []string{"pin $a", "ungroup $b", "sort --by title", "dedupe", "move $c", "focus $b", "reload $b"} {
		w.Run(t, words(t, w, line)...)
	}
	w.Is(t, "^a *b c")
	if after := w.Run(t, "history", "--json").Out; after != before {
		t.Errorf("the history grew to %s", after)
	}
}

func TestListFeedsOtherCommands(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a b@docs c d@docs")
	listed := w.Run(t, "list", "site:docs.localhost").Out
	if want := fmt.Sprintf("%d\tb\t%s\t", w.ID(t, "b@docs"), w.Address("b@docs")); !strings.HasPrefix(listed, want) {
		t.Fatalf("list printed %q, which does not start %q", listed, want)
	}
	grouped := w.Try(t, listed, "group", "-", "--title", "Docs")
	w.Is(t, "a [Docs: b@docs d@docs] c")
	if want := fmt.Sprintln(w.Tab(t, "b@docs").GroupID); grouped.Out != want {
		t.Errorf("group printed %q, want %q", grouped.Out, want)
	}
}

func TestMuteAndSleepAreUndone(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a b c")
	w.Run(t, words(t, w, "move $b")...)
	w.Run(t, words(t, w, "mute $b")...)
	old := w.ID(t, "b")
	w.Fails(t, 0, "Left “a” awake", words(t, w, "sleep $a $b")...)
	if b := w.Tab(t, "b"); !b.Discarded || !b.MutedInfo.Muted {
		t.Fatalf("b is %+v", b)
	}
	w.Run(t, "pin", old)
	w.Is(t, "^b a c")
	for range 4 {
		w.Run(t, "undo")
	}
	w.Is(t, "a b c")
	if b := w.Tab(t, "b"); b.Discarded || b.MutedInfo.Muted {
		t.Errorf("b is %+v", b)
	}
}

func TestRules(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "a@news [Mine: b@news] ^p@news c")
	config := "[[rules]]\nquery = \"site:news.localhost\"\ngroup = \"News\"\ncolor = \"orange\"\n"
	browsertest.Must(t, os.WriteFile(w.Paths.Config, []byte(config), 0o600))
	defer os.Remove(w.Paths.Config) //nolint:errcheck // The next test would show it.
	w.Run(t, "tidy")
	w.Is(t, "^p@news [News/orange: a@news] [Mine/blue: b@news] c")

	w.Run(t, words(t, w, "ungroup $a@news")...)
	w.Fails(t, 0, "No loose tab", "tidy")

	browsertest.Must(t, os.WriteFile(w.Paths.Config, []byte("auto_tidy = true\n"+config), 0o600))
	w.Chrome(t, nil, `await chrome.tabs.update(%s, {url: %s}); await chrome.tabs.create({url: %s})`, w.ID(t, "a@news"), w.Address("a2@news"), w.Address("n@news"))
	w.Is(t, "^p@news a2@news [Mine: b@news] c [News: n@news]")

	browsertest.Must(t, os.WriteFile(w.Paths.Config, []byte(config+"\n[[rules]]\nquery = \"is:old\"\ngroup = \"X\"\n"), 0o600))
	w.Fails(t, 2, "line 6: rule 2: is:old", "tidy")
}
