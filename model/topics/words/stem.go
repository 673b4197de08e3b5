package words

import "strings"

// Stem cuts the endings off an English word in lower case, so that "bake",
// "bakes" and "baking" are the same. The result need not be a word.
func Stem(word string) string {
	switch word {
	case "news", "booking", "marketing", "engineering", "training", "bedding", "united", "accounting":
		return word // Their stems mean something else.
	}
	word = Singular(word)
	for _, ending := range [...]string{"ing", "ed", "ation", "ment"} {
		stem, found := strings.CutSuffix(word, ending)
		long := len(stem) >= 5 || len(stem) >= 3 && len(ending) <= 3
		if !found || !long || !strings.ContainsAny(stem, "aeiouy") || strings.HasSuffix(word, "eed") {
			continue
		}
		last := len(stem) - 1
		if stem[last] == stem[last-1] && strings.IndexByte("bgmnprt", stem[last]) >= 0 {
			return stem[:last]
		}
		if shortSyllable(stem) {
			return stem + "e"
		}
		word = stem
		break
	}
	if stem, found := strings.CutSuffix(word, "e"); found && len(stem) > 3 && !shortSyllable(stem) {
		return stem
	}
	return word
}

// shortSyllable reports whether stem is one syllable that a final "e" changes, as "plan" and "bak" are.
func shortSyllable(stem string) bool {
	const vowels = "aeiou"
	return strings.IndexAny(stem, vowels) == len(stem)-2 && !strings.ContainsAny(stem[len(stem)-1:], vowels+"wxy")
}

// Singular cuts the plural ending off an English word in lower case.
func Singular(word string) string {
	ends := func(ending string) bool { return strings.HasSuffix(word, ending) }
	switch {
	case len(word) < 4, !ends("s"), ends("ss"), ends("us"), ends("is"), word == "news":
		return word
	case word == "movies", word == "cookies":
		return word[:len(word)-1]
	case ends("ies") && len(word) > 4:
		return word[:len(word)-3] + "y"
	case ends("sses"), ends("xes"), ends("ches"), ends("shes"):
		return word[:len(word)-2]
	}
	return word[:len(word)-1]
}
