package browsertest

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
)

// Site serves a page for any name, whose title is that name.
type Site struct {
	*httptest.Server
	handlers sync.Map
	requests atomic.Int64
}

func newSite() *Site {
	s := &Site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		s.requests.Add(1)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if handler, ok := s.handlers.Load(name); ok {
			handler.(http.HandlerFunc)(w, r)
			return
		}
		fmt.Fprintf(w, `<!doctype html><title>%[1]s</title><link rel="icon" href="data:,"><h1>%[1]s</h1>`, html.EscapeString(name))
		if strings.HasPrefix(name, "draft") {
			fmt.Fprint(w, `<textarea id="field"></textarea>`)
		}
	}))
	return s
}

// shut stops the server, without waiting for pages that hang on purpose.
func (s *Site) shut() {
	s.CloseClientConnections()
	s.Close()
}

// Address returns the URL of a page: "a" is on localhost, "a@docs" on docs.localhost.
// A name that is a URL of the browser or of an extension is its own address.
func (s *Site) Address(name string) string {
	if strings.HasPrefix(name, "chrome://") || strings.HasPrefix(name, "chrome-extension://") {
		return name
	}
	name, host, _ := strings.Cut(name, "@")
	return strings.Replace(s.URL, "127.0.0.1", strings.TrimPrefix(host+".localhost", "."), 1) + "/" + name
}

// Handle serves a page with a handler of the test's own.
func (s *Site) Handle(name string, handler http.HandlerFunc) { s.handlers.Store(name, handler) }

// Page serves a page with this HTML.
func (s *Site) Page(name, markup string) {
	s.Handle(name, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, markup) })
}

// Requests counts the requests that the site has had.
func (s *Site) Requests() int { return int(s.requests.Load()) }
