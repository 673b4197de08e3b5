package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// Code classifies a failure. Codes are public: scripts and agents match on them.
type Code string

// The failure codes.
const (
	SiteNotAllowed   Code = "SITE_NOT_ALLOWED"
	TabNotFound      Code = "TAB_NOT_FOUND"
	TabClosed        Code = "TAB_CLOSED"
	TabLimitExceeded Code = "TAB_LIMIT_EXCEEDED"
	GroupNotFound    Code = "GROUP_NOT_FOUND"
	WindowNotFound   Code = "WINDOW_NOT_FOUND"
	LayoutNotFound   Code = "LAYOUT_NOT_FOUND"
	SessionNotFound  Code = "SESSION_NOT_FOUND"
	TabEdited        Code = "TAB_EDITED"
	NotOwned         Code = "NOT_OWNED"
	NotReadable      Code = "NOT_READABLE"
	TargetNotFound   Code = "TARGET_NOT_FOUND"
	TargetStale      Code = "TARGET_STALE"
	TargetAmbiguous  Code = "TARGET_AMBIGUOUS"
	TargetBlocked    Code = "TARGET_BLOCKED"
	TimedOut         Code = "TIMED_OUT"
	BrowserError     Code = "BROWSER_ERROR"
	LimitExceeded    Code = "LIMIT_EXCEEDED"
	StillWaiting     Code = "STILL_WAITING"
	Failed           Code = "FAILED"
	Usage            Code = "USAGE"
	NoBrowser        Code = "NO_BROWSER"
	OutcomeUnknown   Code = "OUTCOME_UNKNOWN"
	Cancelled        Code = "CANCELLED"
)

// Error is a failure with its code. It crosses the wire unchanged.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Reason, for NotReadable, is the Message without the name of the tab.
	Reason string `json:"reason,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an Error.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code that err carries: Failed if it has none, and "" for nil.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	switch {
	case err == nil:
		return ""
	case errors.Is(err, context.Canceled):
		return Cancelled
	}
	return Failed
}

// AsError gives any error the shape of an Error, keeping its whole message.
func AsError(err error) *Error {
	if err == nil {
		return nil
	}
	shaped := &Error{Code: CodeOf(err), Message: err.Error()}
	if e, ok := errors.AsType[*Error](err); ok {
		shaped.Reason = e.Reason
	}
	return shaped
}

// Unreadable is the error for a page that cannot be read. Name is that of its tab.
func Unreadable(name, reason string) error {
	return &Error{Code: NotReadable, Message: name + " cannot be read: " + reason, Reason: reason}
}

// Reason returns why a page is Unreadable, or any other error's whole message.
func Reason(err error) string { return cmp.Or(AsError(err).Reason, err.Error()) }

// NoTab is the error for an id that no open tab has.
func NoTab(id TabID) error {
	return Errorf(TabNotFound, "there is no tab %d: it may have been closed", id)
}
