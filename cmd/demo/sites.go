// Package demo serves sample pages on loopback, and fills a throwaway browser
// with windows, groups and tabs that show them.
package demo

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/cmd/demo/week"
)

//go:embed sites.json
var catalog []byte

type site struct {
	Host, Name, Color, Layout string
	// Generate holds patterns for the titles of further pages.
	Generate []string
	Pages    []page
}

type page struct {
	Path, Title, Lead string
	// Parts are pairs of a heading and its text.
	Parts [][2]string
	// Live holds further titles that the page goes through, Seconds apart.
	Live    []string
	Seconds int
}

// Sites is a running server of sample sites, each named NAME.localhost.
type Sites struct {
	sites  []site
	week   []week.Tab
	port   int
	server *http.Server
}

// Serve serves the sample sites on a free loopback port.
func Serve() (*Sites, error) {
	s := &Sites{week: week.Tabs()}
	if err := json.Unmarshal(catalog, &s.sites); err != nil {
		return nil, fmt.Errorf("read the sample pages: %w", err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("serve the sample pages: %w", err)
	}
	s.port = listener.Addr().(*net.TCPAddr).Port
	s.server = &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: time.Minute}
	go func() { _ = s.server.Serve(listener) }() // it ends with Close
	return s, nil
}

// Close stops the server.
func (s *Sites) Close() error { return s.server.Close() }

// URL returns the address of a page given as a site and a path, such as "mail/inbox".
func (s *Sites) URL(ref string) string {
	host, path, _ := strings.Cut(ref, "/")
	return "http://" + host + ".localhost:" + strconv.Itoa(s.port) + "/" + path
}

func (s *Sites) serve(w http.ResponseWriter, r *http.Request) {
	host, _, _ := strings.Cut(r.Host, ".localhost")
	markup := s.weekPage(host, r.URL.RequestURI())
	if i := slices.IndexFunc(s.sites, func(site site) bool { return site.Host == host }); i >= 0 {
		if p, ok := s.sites[i].page(r.URL.Path); ok && (markup == "" || len(p.Live) > 0) {
			markup = s.sites[i].html(p)
		}
	}
	if markup == "" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, markup) // the tab may have closed
}

func (s site) page(path string) (page, bool) {
	if path == "/" {
		return s.Pages[0], true
	}
	if i := slices.IndexFunc(s.Pages, func(p page) bool { return p.Path == path }); i >= 0 {
		return s.Pages[i], true
	}
	number, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	n, err := strconv.ParseUint(number, 10, 31)
	return s.generate(int(n)), err == nil
}
