package model_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/model"
)

func TestUnwrap(t *testing.T) {
	const id = "chrome-extension://abc/"
	for address, want := range map[string]string{
		id + "suspended.html#ttl=A%20b&pos=0&uri=https://a.example/x?p=1&q=2#top":      "https://a.example/x?p=1&q=2#top",
		id + "park.html?title=T&url=https%3A%2F%2Fa.example%2Fx%3Fp%3D1&tabId=4":       "https://a.example/x?p=1",
		"moz-extension://1/data/suspend/index.html?title=K&url=https%3A//a.example/k":  "https://a.example/k",
		id + "https://a.example/paper.pdf":                                             "https://a.example/paper.pdf",
		id + "viewer.html?pdfurl=file%3A%2F%2F%2Fa.pdf&clen=1":                         "file:///a.pdf",
		"about:reader?url=https%3A%2F%2Fa.example%2Fe":                                 "https://a.example/e",
		"read://https_a.example/?url=https%3A%2F%2Fa.example%2Fe":                      "https://a.example/e",
		id + "park.html?url=about%3Areader%3Furl%3Dhttps%253A%252F%252Fa.example%252F": "https://a.example/",
		id + "save.html?url=https%3A%2F%2Fa.example%2F":                                "",
		id + "park.html?url=javascript%3Aalert(1)":                                     "",
		"https://evil.example/suspended.html#uri=https://a.example/":                   "",
	} {
		if got := model.Unwrap(address); got != cmp.Or(want, address) {
			t.Errorf("%s gives %s", address, got)
		}
	}
	if text := model.NewText("", id+"park.html?url=https%3A%2F%2Fme%3Ahunter2%40a.example%2F"); strings.Contains(text.Searchable(true)+text.URL+text.Key(), "hunter2") {
		t.Errorf("a wrapped password shows in %+v", text)
	}
}

func TestSiteLabel(t *testing.T) {
	for address, want := range map[string]string{
		"https://www.xn--bcher-kva.example/": "bücher.example",
		"https://xn--wgv71a119e.jp/":         "日本語.jp",
		"https://xn--e1afmkfd.xn--p1ai/":     "пример.рф",
		"https://xn--pple-43d.com/":          "xn--pple-43d.com",
		"https://xn--80ak6aa92e.com/":        "xn--80ak6aa92e.com",
		"http://localhost:3000/a":            "localhost:3000",
		"http://192.168.1.2:8080/":           "192.168.1.2:8080",
		"http://[::1]:81/":                   "[::1]:81",
		"https://example.com:8443/":          "example.com",
		"about:blank":                        "about",
	} {
		if got := model.SiteLabel(address); got != want || model.Site(got) != want {
			t.Errorf("%s gives %s, of the site %s", address, got, model.Site(got))
		}
	}
}
