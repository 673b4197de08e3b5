package model_test

import (
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/model"
)

func table(t *testing.T, name string, f func(string) string, cases map[string]string) {
	t.Helper()
	for in, want := range cases {
		if got := f(in); got != want {
			t.Errorf("%s(%q) = %q, want %q", name, in, got, want)
		}
	}
}

func TestText(t *testing.T) {
	table(t, "Clean", model.Clean, map[string]string{
		"a\tb\r\nc\u2028d":          "a b  c d",
		"\x1b[31mred\u009b2J\x07":   "\ufffd[31mred\ufffd2J\ufffd",
		"gpj.\u202eexe\u2066\u200f": "gpj.exe",
		"👩‍💻 日本語 café":              "👩‍💻 日本語 café",
		"\x9bbare":                  "\ufffdbare",
	})
	table(t, "Fold", model.Fold, map[string]string{"Crème Brûlée": "creme brulee", "Cre\u0300me": "creme", "Łódź Ørsted": "lodz orsted", "Việt": "viet", "が": "が"})
	table(t, "Redact", model.Redact, map[string]string{
		"https://me:p%40ss@host/a:b@c":              "https://me:***@host/a:b@c",
		"see ftp://a:b@x and http://c:d@y.":         "see ftp://a:***@x and http://c:***@y.",
		"https://host:8080/@me":                     "https://host:8080/@me",
		`{"url":"http://host:1","mail":"me@there"}`: `{"url":"http://host:1","mail":"me@there"}`,
	})
}

func TestAddresses(t *testing.T) {
	table(t, "Host", model.Host, map[string]string{
		"https://me:pw@Docs.Example.com:8443/x@y": "docs.example.com", "http://[::1]:80/": "[::1]", "about:blank": "", "data:text/html,http://x": "",
	})
	table(t, "Site", model.Site, map[string]string{"a.b.example.co.uk": "example.co.uk", "me.github.io": "me.github.io", "10.0.0.1": "10.0.0.1", "localhost": "localhost"})
	table(t, "Canonical", model.Canonical, map[string]string{
		"https://x/?utm_source=a&id=2&fbclid=z#top": "https://x/?id=2#top", "https://x/?UTM_medium=a": "https://x/", "https://x/#a?utm_source=b": "https://x/#a?utm_source=b",
	})
	table(t, "ParseAddress", func(typed string) string {
		address, err := model.ParseAddress(typed)
		return address + string(model.CodeOf(err))
	}, map[string]string{
		" example.com/a?b=c:d ": "https://example.com/a?b=c:d", "localhost:3000/x": "http://localhost:3000/x", "localhost:3000?x": "http://localhost:3000?x",
		"127.0.0.1": "http://127.0.0.1", "HTTPS://example.com": "https://example.com", "chrome://settings": "chrome://settings", "/tmp/a b": "file:///tmp/a%20b",
		"JavaScript:alert(1)": "USAGE", "javascript:1": "USAGE", "two words": "USAGE", "https://": "USAGE", "": "USAGE", "http://a/\x1b": "USAGE",
	})
}

func FuzzClean(f *testing.F) {
	f.Add("a\x1b]0;x\x07\u202e\xff")
	f.Fuzz(func(t *testing.T, text string) {
		if clean := model.Clean(text); strings.ContainsFunc(clean, model.Unsafe) || model.Clean(clean) != clean {
			t.Errorf("%q cleans to %q", text, clean)
		}
	})
}
