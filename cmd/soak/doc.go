// Package soak holds one test: UIs, commands and agents work on a changing
// browser while things break. It is short unless TABTILLER_SOAK gives it a
// duration, as `make soak` does. TABTILLER_SEED draws other events.
package soak
