package formats

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
)

// samples has each file in testdata and the sketch of its import.
var samples = map[string]string{
	"onetab.txt": `onetab "" {/a?x=1|2=Café | News; /b} {chrome://settings/=Settings; /c=/c}`,
	"urls.txt":   `urls "" {/a,b; /é; /c; file:///my notes.txt}`,
	"links.md": `markdown "Reading" Work{/a_(b)?x=1&copy=2=A [1] & [2]; [Café grey: /b; /c=C]; /d} Play{/e=E; /f=F; /g=G}
line 14: not a URL with a scheme such as https://: #reading`,
	"tsm.json": `tab-session-manager "Café" 2023-11-14 {pinned /a=A; [Docs cyan: /b=B; active /c=C]} {/d} "Old" 2017-11-18 {about:blank}
session 1, window 1, tab 4: "url" has the wrong type
session 1, window 3, tab 1: an incognito tab`,
	"buddy-sessions.json": `session-buddy "Café" 2020-08-04 {pinned /a=A} {/b=B}
session 1, window 1, tab 2: it has no URL`,
	"buddy-collections.json": `session-buddy "Café" 2023-11-14 Reading{/a=A; [ grey: /b]}
session 2: it has no tabs
history: 1 automatic snapshot, not saved as collections`,
	"bookmarks.html": `html "Bookmarks" {/a?x=1&copy=2=A & B; [Café grey: /b=B; /d=D]; [Inner grey: /c=C]; /e=E}
line 19: a script, not a page: javascript:void(0)`,
}

func sample(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// sketch imports text and draws the layouts on one line, with a line for each skip.
func sketch(text string) string {
	layouts, report, err := Import(strings.NewReader(text))
	if err != nil {
		return "error: " + err.Error()
	}
	out := string(report.Format)
	for _, l := range layouts {
		out += fmt.Sprintf(" %q", l.Name)
		if !l.Saved.IsZero() {
			out += " " + l.Saved.Format(time.DateOnly)
		}
		for _, w := range l.Windows {
			out += " " + sketchWindow(w)
		}
	}
	for _, s := range report.Skipped {
		out += "\n" + s.String()
	}
	return strings.ReplaceAll(out, "https://example.com", "")
}

func sketchWindow(w layout.Window) string {
	var runs []string
	for g, tabs := range w.Runs() {
		var words []string
		for _, t := range tabs {
			word := strings.TrimSuffix(t.URL+"="+t.Title, "=")
			if t.Pinned {
				word = "pinned " + word
			}
			if t.Active {
				word = "active " + word
			}
			words = append(words, word)
		}
		run := strings.Join(words, "; ")
		if g.ID != layout.NoGroup {
			run = fmt.Sprintf("[%s %s: %s]", g.Title, g.Color, run)
		}
		runs = append(runs, run)
	}
	return w.Name + "{" + strings.Join(runs, "; ") + "}"
}

func utf16(text string, order unicode.Endianness, bom unicode.BOMPolicy) string {
	encoded, err := unicode.UTF16(order, bom).NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return encoded
}

func TestSamplesReadTheSameHoweverSaved(t *testing.T) {
	for name, want := range samples {
		clean := sample(t, name)
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		for how, text := range map[string]string{
			"clean": clean, "BOM": "\uFEFF" + clean, "CRLF": crlf, "no last newline": strings.TrimSpace(clean),
			"UTF-16LE": utf16(crlf, unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": utf16(clean, unicode.BigEndian, unicode.UseBOM),
		} {
			if got := sketch(text); got != want {
				t.Errorf("%s, %s:\n got %s\nwant %s", name, how, got, want)
			}
		}
		want, _, _ = strings.Cut(want, "\n")
		for _, text := range []string{"\n\n" + clean + "\n \n", "My tabs: March\n\n" + clean, strings.ReplaceAll(clean, "\n", "\r")} {
			if got, _, _ := strings.Cut(sketch(text), "\n"); got != want {
				t.Errorf("%.30q:\n got %s\nwant %s", text, got, want)
			}
		}
	}
}

func TestImport(t *testing.T) {
	const a, b = "https://example.com/a", "https://example.com/b"
	for text, want := range map[string]string{
		"# Tabs\n" + a + " | A\n\n\n" + b + " |": `onetab "" {/a=A} {/b}` + "\nline 1: " + notURL + ": # Tabs",
		a + " | [x](" + b + ")":                  `onetab "" {/a=[x](/b)}`,
		a + "\tA title\nsee " + b:                `urls "" {/a=A title}` + "\nline 2: the line does not start with its URL: see /b",
		a + "\n\x1b[2Jhi\nhttps://":              `urls "" {/a}` + "\nline 2: " + notURL + ": \uFFFD[2Jhi\nline 3: the URL has no valid host: https://",
		"notes.txt\nwww.example.com\nexample.com/b | B\nat https://me:secret@example.com":                                        `onetab "" {https://www.example.com; /b=B}` + "\nline 1: " + notURL + ": notes.txt\nline 4: the line does not start with its URL: at https://me:***@example.com",
		`[{"windows":{"1":{"1":{"index":"1","url":"about:a","groupId":null},"2":{"index":0.0,"url":"about:b","groupId":5.0}}}}]`: `tab-session-manager "" {[ grey: about:b]; about:a}`,
		`["Quoted"](` + a + ")":                                     `markdown "" {/a="Quoted"}`,
		"# One\n- " + a + "\n# Two\n## G\n- " + b:                   `markdown "" One{/a} Two{[G grey: /b]}`,
		"## [A](" + a + ")":                                         `markdown "" {/a=A}`,
		`{"title":"T","folders":[{"links":[{"url":"` + a + `"}]}]}`: `session-buddy "T" {/a}`,
		`<DL><DT><A HREF="` + a + `">A`:                             `html "" {/a=A}` + "\nline 1: the file ends inside a list, so it may have been cut short",
	} {
		if got := sketch(text); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestWrongFilesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                                   "the file is empty",
		"Dear reader,\nhello":                   "no tabs found (line 1: not a URL",
		"PK\x03\x04\x00":                        "not text",
		"https://example.com/\nhttps://caf\xe9": "line 2 is not valid UTF-8",
		"\uFEFFhttps://example.com/\xe9":        "line 1 is not valid UTF-8",
		"<!doctype html><html><p>hi":            "a web page",
		"URL,Title\nhttps://example.com/,A":     "CSV",
		`{"name":"package"}`:                    "it is JSON, but",
		`[1,2]`:                                 "it is JSON, but",
		`{"sessions":[]}`:                       "list of sessions is empty",
		`{"version":1,"windows":[]}`:            "no tabs found in this json file",
		`{"version":9,"windows":[]}`:            "format version 9",
		`{"version":9,"name":"n","spaces":[]}`:  "format version 9",
		`{"windows":[{"tabs":[{"url":"about:blank","group":1}]}]}`:                            "no format version",
		sample(t, "tsm.json")[:70]:                                                            "invalid JSON on line 6",
		strings.Repeat("[", 1<<20):                                                            "max depth",
		utf16("https://example.com/", unicode.LittleEndian, unicode.IgnoreBOM):                "byte order mark",
		utf16("https://example.com/", unicode.LittleEndian, unicode.UseBOM) + "\x00\xd8a\x00": "damaged",
	} {
		if got := sketch(text); !strings.HasPrefix(got, "error: ") || !strings.Contains(got, want) {
			t.Errorf("%.50q: got %s, want an error with %q", text, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	r := strings.NewReader(strings.Repeat("x", 100))
	if _, err := readText(r, 10); !errors.Is(err, ErrTooLarge) || r.Len() != 89 {
		t.Errorf("past the limit: %v, with %d bytes unread", err, r.Len())
	}
	if _, err := readText(r, 89); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	_, report, err := Import(strings.NewReader(strings.Repeat("x\n", MaxSkipped+5) + "about:blank"))
	if err != nil || report.Tabs != 1 || len(report.Skipped) != MaxSkipped || report.SkippedCount != MaxSkipped+5 {
		t.Errorf("%v: %d tabs, %d of %d skips listed", err, report.Tabs, len(report.Skipped), report.SkippedCount)
	}
}

func FuzzImport(f *testing.F) {
	for name := range samples {
		f.Add([]byte(sample(f, name)))
	}
	f.Add([]byte(sample(f, "../../testdata/v1/full.json")))
	f.Fuzz(func(t *testing.T, data []byte) {
		layouts, report, err := Import(bytes.NewReader(data))
		if said := fmt.Sprint(err, report.Skipped); model.Clean(said) != said {
			t.Errorf("unsafe message %q", said)
		}
		for _, l := range layouts {
			report.Tabs -= l.TabCount()
			if !reflect.DeepEqual(l, l.Normalized()) {
				t.Errorf("not normalized: %+v", l)
			}
		}
		if report.Tabs != 0 {
			t.Errorf("the count of tabs is off by %d", report.Tabs)
		}
	})
}
