package mcpserver_test

import (
	"strings"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestAQueryIsNoWayToAskWhatAPageSays(t *testing.T) {
	w := bt.Shared(t)
	w.Page("vault", "<title>vault</title>password swordfish")
	w.Page("shop", `<title>shop</title>basket <iframe src="`+w.Address("vault@bank")+`"></iframe>`)
	w.Arrange(t, "vault@bank shop@shop gone@shop")
	w.Close(t, "gone@shop")
	organizer := start(t, w, "--allow", "organize", "--allow-site", "shop.localhost")
	plain := start(t, w, "--allow-site", "shop.localhost")
	for _, a := range []*agent{organizer, plain} {
		a.does("open_tab", args{"url": w.Address("shop@shop")})
	}
	w.Lists(t, "text:swordfish", "vault@bank shop@shop shop@shop shop@shop")

	for _, a := range []*agent{organizer, plain} {
		mine := a.does("find_tabs", args{"query": "text:basket"})
		if mine.says(t, `"snippet":"basket"`, "swordfish"); strings.Count(mine.text, `"ref"`) != 1 {
			t.Errorf("the person's own copy was searched: %s", mine.text)
		}
		a.does("find_tabs", args{"query": "gone"}).says(t, `"results":[]`)
		for _, not := range []string{"", "!"} {
			right, wrong := a.does("find_tabs", args{"query": not + "text:swordfish"}), a.does("find_tabs", args{"query": not + "text:haddock"})
			if right.text != wrong.text {
				t.Errorf("a right guess gives %s, and a wrong one %s", right.text, wrong.text)
			}
		}
	}
	plain.does("find_tabs", args{"query": ""}).says(t, "shop", "vault")
	for _, not := range []string{"", "!"} {
		guess := func(word string) string {
			return organizer.does("organize", args{"kind": "pin", "query": not + "text:" + word, "dryRun": true}).text
		}
		if right, wrong := guess("swordfish"), guess("haddock"); right != wrong {
			t.Errorf("a right guess gives %s, and a wrong one %s", right, wrong)
		}
	}
	all := start(t, w, "--allow", "all")
	all.does("find_tabs", args{"query": "gone"}).says(t, `"kind":"closed"`)
	all.does("find_tabs", args{"query": "text:swordfish"}).says(t, "password swordfish")
	organizer.does("finish", nil)
	plain.does("finish", nil)
}
