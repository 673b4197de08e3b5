package own_test

import (
	"testing"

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
