// Package finding has only tests: of the archive, the finder and pages' text, through the
// command line and on a real browser.
package finding
