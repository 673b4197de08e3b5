// Package driving tests snapshots and actions in pages end to end: the real binary, beside a real browser.
package driving
