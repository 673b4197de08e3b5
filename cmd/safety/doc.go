// Package safety has only tests. They use the real binary and browser as a person
// does, and hold tabtiller to its promises: no tab and no typed word is lost, and
// nothing is done that was not agreed.
package safety
