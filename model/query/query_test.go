package query_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/query"
)

var now = time.Unix(1_800_000_000, 0)

func browser() *model.Browser {
	days := func(n int) float64 { return float64(now.AddDate(0, 0, -n).UnixMilli()) }
	b := &model.Browser{LastFocused: 5001}
	b.SetWindows([]*model.Window{
		{ID: 5001, Tabs: []*model.Tab{
			{ID: 1, WindowID: 5001, GroupID: -1, Title: "Inbox", URL: "https://me:secret@mail.example.com/", Pinned: true, Active: true, LastAccessed: days(9)},
			{ID: 2, WindowID: 5001, GroupID: 70, Title: "Café Go guide", URL: "https://example.com/caf%C3%A9", Audible: true, LastAccessed: days(1)},
			{ID: 3, WindowID: 5001, GroupID: 71, Title: "go home", URL: "https://notexample.com/", Discarded: true, LastAccessed: days(4)},
		}},
		{ID: 5002, Tabs: []*model.Tab{
			{ID: 4, WindowID: 5002, GroupID: -1, Title: "Re: std::map", URL: "https://notexample.com/?utm_source=x", MutedInfo: model.MutedInfo{Muted: true}, LastAccessed: days(0)},
			{ID: 5, WindowID: 5002, GroupID: -1, Title: "Local", URL: "http://localhost:3000/", LastAccessed: days(30)},
		}},
	})
	b.SetGroup(&model.Group{ID: 70, Look: model.Look{Title: "Deep Work"}})
	b.SetGroup(&model.Group{ID: 71, Look: model.Look{Title: "Work"}})
	b.Notes.NameWindow(5002, "Side")
	b.Notes.Claim(5, model.Claim{Session: "agent", Adopted: true})
	return b
}

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"": "12345", "go": "23", "Go": "2", "cafe": "2", "CAFÉ": "", "com/café": "2", "go guide": "2", `"go home"`: "3", `"home go"`: "", "!go": "145", `!"go guide" go`: "3",
		"secret": "", "site:example.com": "12", "SITE:https://mail.example.com/": "1", "site:localhost:3000": "5", "site:localhost:300": "", "site:example.com/café": "2", "site:example.com/caf": "", "group:work": "3", `group:"deep work"`: "2", "group:70": "2",
		"window:5001": "123", "window:side": "45", "window:2": "45", "window:7": "", "session:agent": "5", "older:3d": "35", "older:1.5w": "5",
		"is:active": "1", "is:pinned": "1", "is:audible": "2", "is:muted": "4", "is:sleeping": "3", "is:duplicate": "4", "!is:ungrouped": "23", "is:adopted": "5",
		"inbox|local": "15", "!inbox|local": "234", `"inbox|local"`: "", "inbox | local": "", "site:localhost|mail.example.com": "15", "home|is:muted": "34",
		"title:example": "", "url:local": "5", "title:Go": "2", `regex:^(go|re)\b`: "34", "regex:^Go": "", `regex:\d{4}/$`: "5", "newer:3d": "124",
		"is:asleep": "3", "is:playing": "2", "is:focused": "1", "window:focused": "123", "is:owned": "5",
		"localhost:3000": "5", "std::map": "4", "Re:": "4", "https://example": "2",
	} {
		q, err := query.Parse(text)
		got := strings.NewReplacer(" ", "", "[", "", "]", "").Replace(fmt.Sprint(model.IDs(q.Select(browser(), now))))
		if err != nil || got != want {
			t.Errorf("%s matches %q, want %q (%v)", text, got, want, err)
		}
	}
}

func TestUnknownTextNeverMatches(t *testing.T) {
	b := browser()
	b.SearchText = func(tab *model.Tab, _ string) model.Answer {
		return map[model.TabID]model.Answer{1: model.Present, 2: model.Absent, 3: model.NotInPart}[tab.ID]
	}
	for text, want := range map[string]string{
		"text:x": "[1] [4 5]", "!text:x": "[2] [3 4 5]", "text:x local": "[] [5]", "text:x|title:local": "[1 5] [4]", "!text:x|title:local": "[2] [3 4]",
	} {
		q, _ := query.Parse(text)
		if got := fmt.Sprint(model.IDs(q.Select(b, now)), model.IDs(q.Unsearched(b, now))); got != want {
			t.Errorf("%s matches and leaves unsearched %s, want %s", text, got, want)
		}
	}
}

func TestNoStartOfAGoodQueryIsAMistake(t *testing.T) {
	const whole = `!is:pinned|muted "a b" older:1.5w site:*.a.example|b.example regex:(a|[b])+ text:"x y" kyoto|title:japan`
	for i := range len(whole) + 1 {
		if _, err := query.Parse(query.SoFar(whole[:i])); err != nil {
			t.Errorf("%s: %v", whole[:i], err)
		}
	}
	for _, text := range []string{"is:big", "is:pin ", "older:x", "grup:a"} {
		if _, err := query.Parse(query.SoFar(text)); err == nil {
			t.Errorf("%q was taken as half typed", text)
		}
	}
}

func TestASiteMayBeWrittenAsPeopleReadIt(t *testing.T) {
	q, err := query.Parse("site:München.example")
	if err != nil || !q.Matcher(browser(), now)(&model.Tab{URL: "https://www.xn--mnchen-3ya.example/"}) {
		t.Errorf("it did not match: %v", err)
	}
}

func TestBadTermsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"a is:big": "is:big: follow is: with active", "older:3": "older:3: give an age", "older:-1d": "give an age", "site:": "site:: something must follow",
		`a "b c`: `"b c needs its closing quote`, "!": "something must follow", `""`: "something must follow", "!grup:x": "no such field", strings.Repeat("a", 5000): "4096 bytes",
	} {
		if _, err := query.Parse(text); model.CodeOf(err) != model.Usage || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: %v, want %q", text, err, want)
		}
	}
}

func TestHighlightsPointIntoTheOriginalText(t *testing.T) {
	q, _ := query.Parse("creme brul rulee !la")
	const text = "La Cre\u0300me Brûlée"
	var found []string
	for _, span := range q.Highlights(text) {
		found = append(found, text[span[0]:span[1]])
	}
	if got := strings.Join(found, "|"); got != "Cre\u0300me|Brûlée" {
		t.Errorf("highlighted %q", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`!"a b" site:x.y older:3d is:pinned`, "group:\"\u0301\"", "older:1e999d", "İ \xff"} {
		f.Add(seed, "İstanbul cre\u0300me")
	}
	f.Fuzz(func(t *testing.T, text, title string) {
		q, err := query.Parse(text)
		if err != nil {
			if strings.ContainsFunc(err.Error(), model.Unsafe) {
				t.Errorf("the message %q is not clean", err)
			}
			return
		}
		q.Select(browser(), now)
		end := 0
		for _, span := range q.Highlights(title) {
			if span[0] < end || span[1] < span[0] || span[1] > len(title) {
				t.Fatalf("%q in %q: bad span %v", text, title, span)
			}
			end = span[1]
		}
	})
}
