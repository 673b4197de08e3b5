package apiref

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const maxSuggestions = 5

// Suggest returns up to five names that a misspelt or partial one may have
// meant, best first, and none when nothing is close.
func Suggest(name string) []string {
	typed := strings.ToLower(trimChrome(name))
	if typed == "" {
		return nil
	}
	// Two edits cover a swap of letters; a longer name may hold more slips.
	limit := min(max(2, len(typed)/4), 4)
	var near []string
	cost := map[string]int{}
	for _, candidate := range Names("") {
		if c := distance(typed, strings.ToLower(candidate), limit); c <= limit {
			near = append(near, candidate)
			cost[candidate] = c
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(cost[a], cost[b]) })
	return near[:min(len(near), maxSuggestions)]
}

// distance counts edits, but lets in a name that was only left unfinished or
// typed without its namespace.
func distance(typed, candidate string, limit int) int {
	if len(typed) > len(candidate)+limit {
		return limit + 1
	}
	edits := levenshtein.ComputeDistance(typed, candidate)
	if strings.HasPrefix(candidate, typed) || strings.HasSuffix(candidate, "."+typed) {
		return min(edits, limit)
	}
	return edits
}
