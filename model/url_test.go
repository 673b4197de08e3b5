package model_test

import (
	"testing"

	"github.com/tabtiller/tabtiller/model"
)

// Site permission rests on Host, so every way to end or disguise a host is here.
func TestHost(t *testing.T) {
	for address, want := range map[string]string{
		"https://Example.COM":               "example.com",
		"https://example.com:8080/a:b":      "example.com",
		"https://example.com:/":             "example.com",
		"https://u:p@x@example.com:1/":      "example.com",
		"https://example.com/@other.test":   "example.com",
		"https://example.com?@other.test":   "example.com",
		"https://example.com#@other.test":   "example.com",
		`https://example.com\@other.test`:   "example.com",
		"https://other.test @example.com/":  "example.com",
		"http://[::1]/":                     "[::1]",
		"http://u:p@[::1]:80/":              "[::1]",
		"http://a:1:2/":                     "a:1",
		"blob:https://example.com/1":        "example.com",
		"file:///etc":                       "",
		"example.com":                       "",
		"about:blank#https://example.com":   "",
		"data:text/html,https://other.test": "",
	} {
		if got := model.Host(address); got != want {
			t.Errorf("Host(%q) = %q, want %q", address, got, want)
		}
	}
}

func TestRedactEndsAURLWhereTextWould(t *testing.T) {
	for text, want := range map[string]string{
		"https://u:p:q@x@example.com:1/a@b":    "https://u:***@example.com:1/a@b",
		"see ftp://u:p@a.test and x://v:q@b":   "see ftp://u:***@a.test and x://v:***@b",
		"https://u:@example.com":               "https://u:***@example.com",
		"https://u@example.com:80/":            "",
		"https://example.com:80 me@other.test": "",
		`"https://example.com:80","me@x.test"`: "",
		`https://example.com:80\me@other.test`: "",
	} {
		if want == "" {
			want = text
		}
		if got := model.Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestParseAddressTellsAPortFromAScheme(t *testing.T) {
	for typed, want := range map[string]string{
		"host:80":        "http://host:80",
		"host:80/a":      "http://host:80/a",
		"host:80?a":      "http://host:80?a",
		"host:80#a":      "http://host:80#a",
		`host:80\a`:      `host:80\a`,
		"TEL:99999":      "tel:99999",
		"example.com:80": "https://example.com:80",
	} {
		if got, err := model.ParseAddress(typed); got != want {
			t.Errorf("ParseAddress(%q) = %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestCutHost(t *testing.T) {
	for _, c := range []struct{ address, host, portAndPath string }{
		{"Example.com", "example.com", ""},
		{"example.com/", "example.com", ""},
		{"https://u:p@example.com:8080/a/", "example.com", ":8080/a"},
		{"example.com?a@b:1", "example.com", "?a@b:1"},
		{"example.com#a", "example.com", "#a"},
		{"[::1]", "[::1]", ""},
		{"http://[::1]:80/a", "[::1]", ":80/a"},
		{`example.com\a/b`, "example.com", "/b"},
		{"a:1:2", "a:1", ":1:2"},
		{"file:///a", "", "/a"},
	} {
		if host, rest := model.CutHost(c.address); host != c.host || rest != c.portAndPath {
			t.Errorf("%q is cut into %q and %q", c.address, host, rest)
		}
	}
}
