package shell

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tabtiller/tabtiller/bridge/apiref"
)

// completionTime is how long Tab waits for a session that is busy.
const completionTime = time.Second

// listMembers is code that gives the names in an object and its prototypes.
const listMembers = `(object => {
  const names = [];
  for (let o = Object(object); o && o !== Object.prototype; o = Object.getPrototypeOf(o)) {
    names.push(...(o.length > 1000 ? [] : Object.getOwnPropertyNames(o)));
  }
  return names.filter(name => /^[A-Za-z_$][\w$]*$/.test(name) && name !== "constructor");
})(%s)`

// complete is the editor's callback. Tab adds what all candidates share, or else lists them.
func (p *prompt) complete(line string, cursor int, key rune) (string, int, bool) {
	if key != '\t' {
		return "", 0, false
	}
	before := line[:cursor]
	names, begun := p.candidates(before)
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, begun) })
	slices.Sort(names)
	names = slices.Compact(names)
	if len(names) == 0 {
		return line, cursor, true
	}
	shared := names[0]
	for !strings.HasPrefix(names[len(names)-1], shared) {
		shared = shared[:len(shared)-1]
	}
	if shared == begun && len(names) > 1 {
		p.backend.Say(strings.Join(names, "  "))
	}
	before += shared[len(begun):]
	return before + line[cursor:], len(before), true
}

// candidates returns the names that can stand at the end of text, and how much of one does.
func (p *prompt) candidates(text string) (names []string, begun string) {
	rest := strings.TrimRightFunc(text, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_$.", r)
	})
	path := strings.TrimPrefix(text[len(rest):], "...")
	dot := strings.LastIndexByte(path, '.')
	parent, begun := path[:dot+1], path[dot+1:]
	switch {
	case rest == "" && parent == ".":
		return slices.Clone(commands), path
	case strings.HasPrefix(parent, "chrome."):
		return chromeMembers(strings.TrimPrefix(parent, "chrome.")), begun
	case strings.HasSuffix(rest, `"`), strings.HasSuffix(rest, "'"):
		// As in browser.chrome.call("tabs.query").
		return chromeMembers(parent), begun
	case path == "":
		return nil, ""
	}
	return p.members(strings.TrimSuffix("globalThis."+parent, ".")), begun
}

// chromeMembers returns the next part of each name in the reference that starts with parent.
func chromeMembers(parent string) (names []string) {
	for _, name := range apiref.Names("") {
		if below, ok := strings.CutPrefix(name, parent); ok {
			part, _, isNamespace := strings.Cut(below, ".")
			if isNamespace {
				part += "."
			}
			names = append(names, part)
		}
	}
	return names
}

func (p *prompt) members(object string) (names []string) {
	ctx, stop := context.WithTimeout(p.ctx, completionTime)
	defer stop()
	if value, err := p.backend.Value(ctx, fmt.Sprintf(listMembers, object)); err == nil {
		_ = json.Unmarshal(value, &names) // Anything else offers nothing.
	}
	return names
}
