package model

// Answer says whether a page's text has a phrase.
type Answer uint8

// The answers.
const (
	// Unknown is for a page whose text has not been read.
	Unknown Answer = iota
	Absent
	// NotInPart is Absent for a page of which only a part has been read.
	NotInPart
	Present
)
