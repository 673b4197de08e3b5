package eventlog

import (
	"strings"
	"testing"
)

func (c change) whole() string { return strings.TrimSpace(c.was + " " + c.now) }

func TestAddressChange(t *testing.T) {
	for _, c := range [][3]string{
		{"https://a.example/x", "https://a.example/x", ""},
		{"https://a.example/x", "https://b.example/x", "→ b.example/x"},
		{"http://a.example/x", "https://a.example/x", "→ a.example/x"},
		{"", "https://a.example/", "→ a.example/"},
		{"about:blank", "about:blank#top", "+ #top"},
		{"https://a.example/mail/1/view", "https://a.example/mail/22/view", "/1 → /22"},
		{"https://a.example/?q=1&t=5#z", "https://a.example/?q=1&t=6#z", "&t=5 → &t=6"},
		{"https://a.example/x?utm=1", "https://a.example/x", "− ?utm=1"},
		{"https://a.example/x/x", "https://a.example/x/x/x", "+ /x"},
		{"https://a.example/éééééééééééééééééééééééé", "https://a.example/b", "/éééééééééééééééééé… → /b"},
		{"https://me:one@a.example/x", "https://me:two@a.example/y", "/x → /y"},
	} {
		if got := addressChange(c[0], c[1]).whole(); got != c[2] {
			t.Errorf("%q to %q reads %q, not %q", c[0], c[1], got, c[2])
		}
	}
}

func TestTitleChange(t *testing.T) {
	for _, c := range [][3]string{
		{"Inbox (2)", "Inbox (3)", "Inbox (2)|→ Inbox (3)"},
		{"Inbox (2) - Example Mail", "Inbox (3) - Example Mail", "Inbox (3) - Example Mail|(2) → (3)"},
		{"Chat with the team", "(1) Chat with the team", "(1) Chat with the team|+ (1)"},
		{"(1) Chat with the team", "Chat with the team", "Chat with the team|− (1)"},
		{"Signing you in, please wait", "Dashboard", "Signing you in, please wait|→ Dashboard"},
	} {
		if subject, detail := titleChange(c[0], c[1]); subject+"|"+detail.whole() != c[2] {
			t.Errorf("%q to %q reads %q and %q, not %q", c[0], c[1], subject, detail, c[2])
		}
	}
}
