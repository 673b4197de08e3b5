package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// Budgets are in characters of a reply's JSON.
const (
	usualBudget = 20_000
	// leastBudget has room for an error, and for saying what was left out.
	leastBudget = 500
	// noteRoom is kept for the note of what cut left out.
	noteRoom = 300
	// leastShare is the smallest part of a value that is worth showing.
	leastShare = 24
)

type budgetKey struct{}

func withBudget(ctx context.Context, budget int) context.Context {
	return context.WithValue(ctx, budgetKey{}, budget)
}

func budgetOf(ctx context.Context) int { return ctx.Value(budgetKey{}).(int) }

func size(text []byte) int { return utf8.RuneCount(text) }

// part is the arguments of a tool whose result can be read in parts.
type part struct {
	MaxChars int  `json:"maxChars,omitempty"`
	Offset   uint `json:"offset,omitempty"`
}

// rest is embedded in a result that can be read in parts.
type rest struct {
	Omitted    string `json:"omitted,omitempty"`
	NextOffset int    `json:"nextOffset,omitempty"`
}

// restOf says that something was left out, and where it begins.
func restOf(what string, next int) rest {
	return rest{fmt.Sprintf("%s: call again with offset %d", what, next), next}
}

// within returns those of items that are from start to end of a longer list, in which they begin at base.
func within[T any](items []T, base, start, end int) []T {
	clamp := func(i int) int { return min(max(i-base, 0), len(items)) }
	return items[clamp(start):clamp(end)]
}

// mostThatFit returns the result with the most of its units that the call's budget has room for.
// It has at least one, so that reading on gets somewhere.
func mostThatFit[Result any](ctx context.Context, units int, first func(n int) Result) Result {
	budget := budgetOf(ctx)
	over := func(n int) bool { return size(mustEncode(first(n))) > budget }
	// Doubling keeps the cost to that of the reply, however much is left out.
	bound := min(units, 64)
	for !over(bound) {
		if bound == units {
			return first(units)
		}
		bound = min(units, 2*bound)
	}
	n := sort.Search(bound, over) - 1
	return first(min(units, max(n, 1)))
}

// cut shortens the longest values of a reply until it fits a budget, and says so in "omitted".
func cut(text json.RawMessage, budget int) json.RawMessage {
	if size(text) <= budget {
		return text
	}
	fields := fieldsOf(text)
	var paging string
	_ = json.Unmarshal(fields.take("omitted"), &paging) // Most replies have none.
	var c cutter
	fields = c.object(fields, budget-noteRoom-len(paging), "")
	note := fmt.Sprintf("%.160s: ask for less, or for all with maxChars %d (which runs the call again)",
		strings.Join(c.omitted, ", "), size(text))
	if paging != "" {
		note += "; " + paging
	}
	return append(fields, field{"omitted", mustEncode(note)}).encode()
}

// cutter shortens JSON, and lists what it leaves out.
type cutter struct{ omitted []string }

func (c *cutter) omit(count int, unit, path string) {
	if count > 0 {
		c.omitted = append(c.omitted, fmt.Sprintf("the last %d %s of %.40s", count, unit, strings.TrimPrefix(path, ".")))
	}
}

func (c *cutter) value(text json.RawMessage, room int, path string) json.RawMessage {
	if size(text) <= room {
		return text
	}
	switch text[0] {
	case '{':
		return c.object(fieldsOf(text), room, path).encode()
	case '[':
		return c.array(text, room, path)
	case '"':
		return c.text(text, room, path)
	}
	return text
}

func (c *cutter) text(text json.RawMessage, room int, path string) json.RawMessage {
	var whole string
	_ = json.Unmarshal(text, &whole) // It was encoded here.
	runes := []rune(whole)
	first := func(n int) json.RawMessage { return mustEncode(string(runes[:n])) }
	n := sort.Search(min(len(runes), max(room, 0)), func(n int) bool { return size(first(n+1)) > room })
	c.omit(len(runes)-n, "characters", path)
	return first(n)
}

// array keeps whole items, or else a part of the first.
func (c *cutter) array(text json.RawMessage, room int, path string) json.RawMessage {
	var items []json.RawMessage
	_ = json.Unmarshal(text, &items) // It was encoded here.
	n := 0
	for used := 1; n < len(items) && used+size(items[n])+1 <= room; n++ {
		used += size(items[n]) + 1
	}
	if n == 0 && len(items) > 0 && room > leastShare {
		items[0] = c.value(items[0], room-2, path+"[0]")
		n = 1
	}
	c.omit(len(items)-n, "items", path)
	return mustEncode(items[:n])
}

// object keeps short values whole, and shares what room is left evenly among the long ones.
func (c *cutter) object(fields object, room int, path string) object {
	var sizes []int
	room -= 2
	least := 0
	for _, f := range fields {
		key := size(mustEncode(f.name)) + 2
		least += min(size(f.value), leastShare)
		if least+key > room {
			break
		}
		room -= key
		sizes = append(sizes, size(f.value))
	}
	c.omit(len(fields)-len(sizes), "fields", path)
	fields = fields[:len(sizes)]
	slices.Sort(sizes)
	for len(sizes) > 1 && sizes[0] <= room/len(sizes) {
		room -= sizes[0]
		sizes = sizes[1:]
	}
	for i, f := range fields {
		if size(f.value) >= sizes[0] {
			fields[i].value = c.value(f.value, room/len(sizes), path+"."+f.name)
		}
	}
	return fields
}
