package fulltext_test

import (
	"flag"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/fulltext"
)

// rapid registers its flags before this runs, so -rapid.seed still overrides it.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

func TestSearch(t *testing.T) {
	doc := fulltext.New(fulltext.Source{
		Text: "Cre\u0300me BRÛLÉE\n  isn’t co\u00adop ＡＢＣ１ 京都の旅館 か\u3099 ΟΔΟΣ Straße ﬁn", Foreign: "advert",
	})
	for phrase, want := range map[string]model.Answer{
		"creme brulee": model.Present, "Brûlée isn't": model.Present, "coop": model.Present, "abc1": model.Present,
		"都の": model.Present, "が": model.Present, "οδος": model.Present, "advert": model.Present,
		"strasse fin": model.Present, "STRAẞE": model.Present,
		"cremes": model.Absent, "京の": model.Absent, "z": model.Absent,
	} {
		if got := doc.Search(fulltext.Fold(phrase)); got != want {
			t.Errorf("%q: %v, want %v", phrase, got, want)
		}
	}
	if doc.Own().Search("advert") != model.Absent || strings.Contains(doc.Own().Snippet([]string{"οδοσ"}), "advert") {
		t.Error("the page's own text has that of a foreign frame")
	}
}

func TestAnyPartOfATextIsFoundAndGivenBackAsWritten(t *testing.T) {
	pieces := strings.Fields("a B é É İ ß ﬃ Æ ς Σ 京 が Ａ ’ - \u00ad \u200b 🚀 x\u0301 \x1b \u202e")
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.Custom(func(t *rapid.T) string {
			return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "letters"), "") + "z"
		})
		words := rapid.SliceOfN(word, 1, 80).Draw(t, "words")
		text := strings.Join(words, " ")
		doc := fulltext.New(fulltext.Source{Text: text})
		if got := doc.Source().Text; got != text {
			t.Fatalf("%q came back as %q", text, got)
		}
		phrase := fulltext.Fold(rapid.SampledFrom(words).Draw(t, "word"))
		snippet := doc.Snippet([]string{phrase})
		if doc.Search(phrase) != model.Present || !utf8.ValidString(snippet) || strings.ContainsFunc(snippet, model.Unsafe) {
			t.Fatalf("%q in %q gives %q", phrase, text, snippet)
		}
	})
}
