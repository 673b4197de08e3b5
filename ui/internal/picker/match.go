package picker

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/junegunn/fzf/src/algo"
	"github.com/junegunn/fzf/src/util"

	"github.com/tabtiller/tabtiller/model"
)

var initAlgo = sync.OnceValue(func() bool { return algo.Init("default") })

// scored is how many of the likeliest matches are scored. Nobody scrolls past
// them, and scoring ten thousand would be most of a key's time.
const scored = 100

// How well a text holds a word, the best first.
const (
	whole = iota
	scatteredInFirstLine
	scattered
	absent
)

// matcher ranks a list by what was typed, ignoring case and accents.
type matcher struct {
	fuzzy bool
	typed string
	words []string
	// matching are the items that hold what was typed, in their order. More
	// letters can only narrow them.
	matching []int
	// texts are the items' texts as they were at the first key: fetching
	// each anew would take longer than matching it.
	texts []string
	slab  *util.Slab
}

// rank returns the items that match, the best first and otherwise in their order.
func (m *matcher) rank(typed string, count int, text func(int) string) []int {
	typed = model.Fold(typed)
	if m.matching == nil || !strings.HasPrefix(typed, m.typed) {
		m.matching = make([]int, count)
		for i := range m.matching {
			m.matching[i] = i
		}
	}
	m.typed = typed
	m.words = strings.Fields(typed)
	if len(m.words) == 0 {
		return slices.Clone(m.matching)
	}
	if m.texts == nil {
		m.texts = make([]string, count)
		for i := range m.texts {
			m.texts[i] = text(i)
		}
	}
	fits := m.fits()
	var byFit [absent][]int
	for fit := range byFit {
		byFit[fit] = make([]int, 0, bytes.Count(fits, []byte{byte(fit)}))
	}
	kept := m.matching[:0]
	for i, item := range m.matching {
		if fit := fits[i]; fit != absent {
			byFit[fit] = append(byFit[fit], item)
			kept = append(kept, item)
		}
	}
	m.matching = kept
	left := scored
	for _, items := range byFit {
		items = items[:min(len(items), left)]
		m.sort(items)
		left -= len(items)
	}
	return slices.Concat(byFit[:]...)
}

// textsPerGoroutine is how many texts are worth a goroutine.
const textsPerGoroutine = 1000

// fits returns how well each matching item holds the word that it holds worst.
func (m *matcher) fits() []byte {
	fits := make([]byte, len(m.matching))
	var scanning sync.WaitGroup
	for from := 0; from < len(fits); from += textsPerGoroutine {
		scanning.Go(func() {
			for i := from; i < min(from+textsPerGoroutine, len(fits)); i++ {
				for _, word := range m.words {
					fits[i] = max(fits[i], m.fit(m.texts[m.matching[i]], word))
				}
			}
		})
	}
	scanning.Wait()
	return fits
}

func (m *matcher) sort(items []int) {
	scores := make(map[int]int, len(items))
	for _, item := range items {
		chars := util.ToChars([]byte(m.texts[item]))
		for _, word := range m.words {
			result, _ := m.match(&chars, word, false)
			scores[item] += result.Score
		}
	}
	slices.SortStableFunc(items, func(x, y int) int { return scores[y] - scores[x] })
}

func (m *matcher) fit(text, word string) byte {
	if strings.Contains(text, word) {
		return whole
	}
	end := 0
	for _, r := range word {
		at := strings.IndexRune(text[end:], r)
		if at < 0 || !m.fuzzy {
			return absent
		}
		end += at + 1
	}
	if strings.IndexByte(text[:end], '\n') < 0 {
		return scatteredInFirstLine
	}
	return scattered
}

// match scores a word in a Source's text, which is folded already, or with shown
// finds its positions in a text as it is on the screen.
func (m *matcher) match(text *util.Chars, word string, shown bool) (algo.Result, *[]int) {
	if m.slab == nil {
		initAlgo()
		m.slab = util.MakeSlab(100<<10, 2048)
	}
	how := algo.ExactMatchNaive
	if m.fuzzy {
		how = algo.FuzzyMatchV2
	}
	return how(!shown, shown, true, text, []rune(word), shown, m.slab)
}

// find is a paint.Finder of the letters that matched.
func (m *matcher) find(text string) (spans [][2]int) {
	if len(m.words) == 0 {
		return nil
	}
	chars := util.ToChars([]byte(text))
	hit := map[int]bool{}
	for _, word := range m.words {
		result, positions := m.match(&chars, word, true)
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
