package own_test

import (
	"testing"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

func TestOriginAndPage(t *testing.T) {
	for _, c := range []struct{ address, origin, page string }{
		{"https://Example.com", "https://Example.com", "https://Example.com/"},
		{"http://u:p@x@example.com:8080/a/b?q#f", "http://example.com:8080", "http://example.com:8080/a/b"},
		{"https://example.com?@other.test/x", "https://example.com", "https://example.com/"},
		{"https://example.com#@other.test/x", "https://example.com", "https://example.com/"},
		{`https://example.com\@other.test/x`, "https://example.com", "https://example.com/x"},
		{"https://example.com/@other.test", "https://example.com", "https://example.com/@other.test"},
		{"http://[::1]:80/", "http://[::1]:80", "http://[::1]:80/"},
		{"https://a\nb/", "https://a b", "https://a b/"},
		{"https://", "https://", "https:///"},
		{"blob:https://example.com/1", "blob:", "blob:https://example.com/1"},
		{"ftp://u:p@example.com/a?q", "ftp:", "ftp://u:***@example.com/a"},
	} {
		if origin, page := own.Origin(c.address), own.Page(c.address); origin != c.origin || page != c.page {
			t.Errorf("%q has the origin %q and the page %q", c.address, origin, page)
		}
	}
}

func TestThePersonsLatestWordOnASiteHolds(t *testing.T) {
	b := &model.Browser{}
	s := b.Notes.NeedSession("s")
	allows := func(want string) {
		t.Helper()
		got := ""
		for _, host := range []string{"a", "b", "given"} {
			if own.Allowed(b, "s", []string{"given.test"}, "https://"+host+".test/") {
				got += host + " "
			}
		}
		if got != want {
			t.Errorf("%+v allows %q, and not %q", s, got, want)
		}
	}
	own.Allow(s, "*.test")
	own.Refuse(&b.Notes, "s", "www.a.test")
	allows("b given ")
	own.Refuse(&b.Notes, "s", "*.test")
	allows("")
	own.Allow(s, "a.test")
	allows("a ")
	b.Notes.Claim(1, model.Claim{Session: "s", Site: "b.test"})
	allows("a b ")
	own.Refuse(&b.Notes, "s", "b.test")
	allows("a ")
	own.Allow(s, "*.test")
	allows("a b given ")
}
