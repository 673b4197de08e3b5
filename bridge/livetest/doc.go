// Package livetest holds the tests of watches, native calls, pages and the
// doctor, which share one real browser.
package livetest
