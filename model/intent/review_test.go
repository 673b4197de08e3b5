package intent_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/modeltest"
)

func TestReviewGivesReasonsAndSparesWhatMatters(t *testing.T) {
	b := modeltest.Scene("^p *a b c d e f g h i j k [Work: w]")
	later := now.Add(100 * 24 * time.Hour)
	for id, page := range map[model.TabID]struct {
		url  string
		days int
	}{
		'a': {"https://doc.example/page", 0}, 'b': {"https://doc.example/page#", 1}, 'c': {"https://doc.example/page#part", 1},
		'd': {"https://doc.example/page#/inbox", 1}, 'e': {"chrome://newtab/", 0},
		'f': {"https://find.example/search?q=old", 2}, 'g': {"https://find.example/search?q=new", 0},
		'h': {"https://h.example/", 21}, 'i': {"https://i.example/", 21}, 'j': {"https://j.example/", 21},
		'k': {"https://shop.example/item?q=2", 2}, 'p': {"https://p.example/", 21}, 'w': {"https://w.example/", 21},
	} {
		tab := b.Tab(id)
		tab.URL, tab.Title = page.url, model.Host(page.url)
		tab.LastAccessed = float64(later.AddDate(0, 0, -page.days).UnixMilli())
	}
	b.Tab('i').Edited = true
	b.Tab('j').Audible = true
	var got []string
	for _, c := range intent.Review(b, slices.Collect(b.Tabs()), later) {
		got = append(got, fmt.Sprintf("%c %s", c.Tab.ID, c.Reason))
	}
	const want = "e blank; b duplicate; c another place in a page that is open; f search from 2d ago; h not used for 21d"
	if strings.Join(got, "; ") != want {
		t.Errorf("the clutter is %q", got)
	}
}

func TestNumbersSortByValue(t *testing.T) {
	b := modeltest.Scene("a b c d")
	for id, title := range map[model.TabID]string{'a': "Part 10", 'b': "part 9", 'c': "Part 009b", 'd': "Part 1"} {
		b.Tab(id).Title = title
	}
	wantScene(t, b, resolve(t, b, intent.Intent{Kind: intent.Sort, By: "title"}), "d b c a")
}
