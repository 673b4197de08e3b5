package finder_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/finder"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/query"
)

func list(pages ...string) *finder.List {
	var entries []finder.Entry
	for i, page := range pages {
		fields := append(strings.Split(page, " | "), "https://example.com/"+fmt.Sprint(i), "")
		place := &intent.ClosedTab{Title: fields[0], URL: fields[1], Time: time.Unix(int64(1000-i), 0)}
		if len(fields) == 5 {
			place.Group = &model.Group{Look: model.Look{Title: fields[2]}}
		}
		entries = append(entries, finder.NewEntry(place, ""))
	}
	l := &finder.List{}
	// In two parts and out of order, as an archive grows.
	l.Add(entries[: len(entries)/2 : len(entries)/2])
	l.Add(entries[len(entries)/2:])
	return l
}

func rank(t *testing.T, l *finder.List, text string, loose bool) string {
	q, err := query.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	words, _ := q.Words()
	var titles []string
	for e := range l.Rank(finder.Words{All: words, Loose: loose}) {
		titles = append(titles, e.Title)
	}
	return strings.Join(titles, ", ")
}

func TestWhatWasMeantComesFirst(t *testing.T) {
	l := list("Cargo", "Google", "Docs | https://example.com/go/x", "Errors | https://example.com/e | Go", "Why Go wins", "Go",
		"Passes of the rail", "Japan rail pass", "Café 京都の旅館", "Shop | https://xn--bcher-kva.example/a")
	for text, want := range map[string]string{
		"go":               "Go, Why Go wins, Errors, Google, Docs, Cargo",
		"GO errors":        "Errors",
		"rail pass":        "Japan rail pass, Passes of the rail",
		"cafe|japan":       "Café 京都の旅館, Japan rail pass",
		"旅館":               "Café 京都の旅館",
		"bücher":           "Shop",
		"example.com/go/x": "Docs",
	} {
		if got := rank(t, l, text, false); got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}

func TestAbbreviationsMatchAndScatteredLettersDoNot(t *testing.T) {
	l := list("Tab Groups API", "Kyoto in autumn", "How things in your notebook find their kind", "Pull request for the harbor")
	for text, want := range map[string]string{
		"tgapi": "Tab Groups API", "kyto": "Kyoto in autumn", "pr": "Pull request for the harbor",
		"pullreq hrbr": "Pull request for the harbor", "hinoki": "", "tai": "", "ktn": "",
	} {
		if got := rank(t, l, text, true); got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add("İé 京", "İstanbul é\xff京都")
	f.Fuzz(func(t *testing.T, text, title string) {
		q, _ := query.Parse(text)
		words := finder.Words{Loose: true}
		words.All, _ = q.Words()
		words.Score(model.Fold(title), "")
		end := 0
		for _, span := range words.Highlights(title) {
			if span[0] < end || span[1] > len(title) {
				t.Fatalf("%q in %q: bad span %v", text, title, span)
			}
			end = span[1]
		}
	})
}
