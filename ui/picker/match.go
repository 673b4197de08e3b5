package picker

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/junegunn/fzf/src/algo"
	"github.com/junegunn/fzf/src/util"

	"github.com/tabtiller/tabtiller/model"
)

var initAlgo = sync.OnceValue(func() bool { return algo.Init("default") })

// exhaustive is the most candidates for which each one's best match is sought.
// Beyond it the first match is scored, which is several times faster.
const exhaustive = 1000

// matcher ranks a list by what was typed, ignoring case and accents.
type matcher struct {
	fuzzy bool
	typed string
	words [][]rune
	slab  *util.Slab
	chars []util.Chars
}

func (m *matcher) match(text *util.Chars, word []rune, best, positions bool) (algo.Result, *[]int) {
	how := algo.ExactMatchNaive
	if m.fuzzy && best {
		how = algo.FuzzyMatchV2
	} else if m.fuzzy {
		how = algo.FuzzyMatchV1
	}
	return how(false, true, true, text, word, positions, m.slab)
}

// rank returns the items that match, the best first and otherwise in their
// order. Last is its previous result, which more letters can only narrow.
func (m *matcher) rank(typed string, last []int, count int, text func(int) string) []int {
	typed = model.Fold(typed)
	if last == nil || !strings.HasPrefix(typed, m.typed) {
		last = make([]int, count)
		for i := range last {
			last[i] = i
		}
	}
	m.typed, m.words = typed, nil
	for word := range strings.FieldsSeq(typed) {
		m.words = append(m.words, algo.NormalizeRunes([]rune(word)))
	}
	if len(m.words) == 0 {
		return last
	}
	if m.slab == nil {
		initAlgo()
		m.slab, m.chars = util.MakeSlab(100<<10, 2048), make([]util.Chars, count)
	}
	// A key holds the score and then the item, so that plain numbers are sorted.
	const itemBits = 32
	keys := make([]int64, 0, len(last))
	for _, item := range last {
		if m.chars[item].Length() == 0 {
			m.chars[item] = util.ToChars([]byte(text(item)))
		}
		if score, ok := m.score(&m.chars[item], len(last) <= exhaustive); ok {
			keys = append(keys, int64(-score)<<itemBits|int64(item))
		}
	}
	slices.Sort(keys)
	last = last[:len(keys)]
	for i, key := range keys {
		last[i] = int(key & (1<<itemBits - 1))
	}
	return last
}

func (m *matcher) score(text *util.Chars, best bool) (score int, ok bool) {
	for _, word := range m.words {
		result, _ := m.match(text, word, best, false)
		if result.Start < 0 {
			return 0, false
		}
		score += result.Score
	}
	return score, true
}

// find is a paint.Finder of the letters that matched.
func (m *matcher) find(text string) (spans [][2]int) {
	if len(m.words) == 0 {
		return nil
	}
	chars, hit := util.ToChars([]byte(text)), map[int]bool{}
	for _, word := range m.words {
		result, positions := m.match(&chars, word, true, true)
		for i := result.Start; positions == nil && i >= 0 && i < result.End; i++ {
			hit[i] = true
		}
		if positions != nil {
			for _, i := range *positions {
				hit[i] = true
			}
		}
	}
	i := 0
	for at, r := range text {
		if hit[i] {
			spans = append(spans, [2]int{at, at + utf8.RuneLen(r)})
		}
		i++
	}
	return spans
}
