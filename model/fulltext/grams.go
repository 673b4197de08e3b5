package fulltext

import (
	"iter"
	"math/bits"
	"strings"
)

// grams cuts a text into 16 blocks, and says for the hash of any four bytes which blocks may
// have them. At a quarter of the text's size, it leaves a search little of the text to read.
type grams []uint16

const (
	blocks = 16
	// overlap is how far a block reaches into the next, and so how much of a phrase is looked up.
	overlap = 16
)

func blockSize(text string) int { return len(text)/blocks + 1 }

func newGrams(text string) grams {
	g := make(grams, len(text)/8+1)
	size := blockSize(text)
	for block := 0; block*size < len(text); block++ {
		for hash := range g.hashes(text[block*size : min(len(text), (block+1)*size+overlap)]) {
			g[hash] |= 1 << block
		}
	}
	return g
}

// index is strings.Index in the part before end of the text that the grams were made of.
func (g grams) index(text string, end int, phrase string) int {
	candidates := uint16(1<<blocks - 1)
	for hash := range g.hashes(phrase[:min(len(phrase), overlap)]) {
		candidates &= g[hash]
	}
	size := blockSize(text)
	for ; candidates != 0; candidates &= candidates - 1 {
		from := min(end, bits.TrailingZeros16(candidates)*size)
		if at := strings.Index(text[from:min(end, from+size+len(phrase))], phrase); at >= 0 {
			return from + at
		}
	}
	return -1
}

// hashes yields the place in g of each four bytes of a text.
func (g grams) hashes(text string) iter.Seq[uint64] {
	const goldenRatio = 0x9e3779b1
	return func(yield func(uint64) bool) {
		var gram uint32
		for i := range len(text) {
			gram = gram<<8 | uint32(text[i])
			if i >= 3 && !yield(uint64(gram*goldenRatio)*uint64(len(g))>>32) {
				return
			}
		}
	}
}
