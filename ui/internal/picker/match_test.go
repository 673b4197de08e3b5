package picker

import (
	"slices"
	"testing"
)

func TestTheBestMatchComesFirstFromAnywhereInALongList(t *testing.T) {
	texts := slices.Repeat([]string{"unrelated\nhttps://example.com/big/unknown/tree/tutorial"}, 5000)
	texts[4000], texts[4500] = "bubble tea tutorial\nhttps://x/", "about btt\nhttps://x/"
	m := matcher{fuzzy: true}
	for _, typed := range []string{"b", "bt", "BTT"} {
		m.rank(typed, len(texts), func(i int) string { return texts[i] })
	}
	got := m.rank("btt", len(texts), func(i int) string { return texts[i] })
	if len(got) != len(texts) || !slices.Equal(got[:4], []int{4500, 4000, 0, 1}) {
		t.Errorf("%d match, the first being %v", len(got), got[:4])
	}
}
