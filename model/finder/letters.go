package finder

// letterSet is a Bloom filter of a text's bytes, in its first word, and of its pairs of bytes.
// A text can hold a word only if its set has the word's.
type letterSet [4]uint64

func lettersOf(text string) (set letterSet) {
	for i := range len(text) {
		set[0] |= 1 << (text[i] % 61)
		if i > 0 {
			const goldenRatio = 0x9e3779b1
			bit := 64 + uint64((uint32(text[i-1])<<8|uint32(text[i]))*goldenRatio)*192>>32
			set[bit/64] |= 1 << (bit % 64)
		}
	}
	return set
}

func (s letterSet) with(other letterSet) letterSet {
	return letterSet{s[0] | other[0], s[1] | other[1], s[2] | other[2], s[3] | other[3]}
}

func (s *letterSet) has(other letterSet) bool {
	return other[0]&^s[0]|other[1]&^s[1]|other[2]&^s[2]|other[3]&^s[3] == 0
}
