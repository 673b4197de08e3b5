// Package projects tests topics, switching, stashes and the clean-up end to end: the real binary, beside a real browser.
package projects
