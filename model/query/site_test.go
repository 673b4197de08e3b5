package query

import "testing"

func TestSplitSite(t *testing.T) {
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
		if host, rest := afterScheme(c.address); host != c.host || rest != c.portAndPath {
			t.Errorf("%q is cut into %q and %q", c.address, host, rest)
		}
	}
}
