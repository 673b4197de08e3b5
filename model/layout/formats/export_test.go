package formats

import (
	"flag"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
)

// rapid registers its flags before this runs, so -rapid.seed still overrides it.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

type failer interface {
	Fatalf(format string, args ...any)
}

func export(t failer, l layout.Layout, format Format) string {
	var out strings.Builder
	if err := Export(&out, l, format); err != nil {
		t.Fatalf("export %s: %v", format, err)
	}
	return out.String()
}

func joined(parts ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 5), func(s []string) string { return strings.Join(s, "") })
}

func drawLayout(t *rapid.T) layout.Layout {
	text := rapid.OneOf(rapid.String(), joined("a", " ", " | ", "\n", "\r", "\x1b[2J", "\u202e", "\u009b", "](", "[", ")", "\\", "#", "`",
		"<script>", "</A>", `"`, "&amp;", "&", "![", "https://example.com/x", "www.", "---", "日本", "👩‍💻"))
	path := joined("a", "(", ")", "[", "]", "?x=1&copy=2", "&amp;", "|", "#", "%20", "'", `"`, "é", "\\", "*", ",")
	site := rapid.SampledFrom([]string{"https://example.com/", "file:///", "chrome://settings/", "data:text/html,"})
	group := rapid.Custom(func(t *rapid.T) layout.Group {
		return layout.Group{
			ID: layout.GroupID(rapid.IntRange(1, 3).Draw(t, "id")), Title: text.Draw(t, "title"),
			Color: rapid.SampledFrom(model.Colors).Draw(t, "color"), Collapsed: rapid.Bool().Draw(t, "collapsed"),
		}
	})
	tab := rapid.Custom(func(t *rapid.T) layout.Tab {
		return layout.Tab{
			URL: site.Draw(t, "site") + path.Draw(t, "path"), Title: text.Draw(t, "title"), Active: rapid.Bool().Draw(t, "active"),
			Pinned: rapid.IntRange(0, 4).Draw(t, "pin") == 4, Group: layout.GroupID(rapid.IntRange(0, 3).Draw(t, "group")),
		}
	})
	window := rapid.Custom(func(t *rapid.T) layout.Window {
		return layout.Window{
			Name: text.Draw(t, "name"), Groups: rapid.SliceOfN(group, 0, 4).Draw(t, "groups"), Tabs: rapid.SliceOfN(tab, 1, 8).Draw(t, "tabs"),
		}
	})
	return layout.Layout{Name: text.Draw(t, "name"), Saved: time.Unix(1.7e9, 0).UTC(), Windows: rapid.SliceOfN(window, 1, 3).Draw(t, "windows")}
}

// carried returns what Export promises that a format keeps of a layout.
func carried(l layout.Layout, format Format) layout.Layout {
	if l = l.Normalized(); format == JSON {
		return l
	}
	l.Name, l.Saved = plainText(l.Name), time.Time{}
	for i := range l.Windows {
		w := &l.Windows[i]
		w.Name = plainText(w.Name)
		for j := range w.Groups {
			g := &w.Groups[j]
			if g.Title = plainText(g.Title); format != HTML {
				g.Color, g.Collapsed = "", false
			}
		}
		for j := range w.Tabs {
			t := &w.Tabs[j]
			if t.Title = plainText(t.Title); format != HTML {
				t.Pinned, t.Active = false, false
			}
		}
		if format == OneTab {
			l.Name, w.Name, w.Groups = "", "", nil
		}
	}
	return l.Normalized()
}

func checkRoundTrip(t failer, l layout.Layout) {
	for _, format := range ExportFormats() {
		text := export(t, l, format)
		if strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && model.Unsafe(r) }) {
			t.Fatalf("%s is not safe to print: %q", format, text)
		}
		got, report, err := Import(strings.NewReader(text))
		want := []layout.Layout{carried(l, format)}
		if err != nil || report.Format != format || report.SkippedCount > 0 || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: %v, %+v\n%s\n got %#v\nwant %#v", format, err, report, text, got, want)
		}
	}
}

func TestExportsImportBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkRoundTrip(t, drawLayout(t)) })
}

func TestNormalizedIsLegalAndKeepsEveryTab(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := drawLayout(t)
		after := before.Normalized()
		if after.TabCount() != before.TabCount() || !reflect.DeepEqual(after.Normalized(), after) {
			t.Fatalf("lost tabs or not settled: %+v", after)
		}
		for _, w := range after.Windows {
			groups := []layout.Group{}
			for g := range w.Runs() {
				if g.ID != layout.NoGroup {
					groups = append(groups, g)
				}
			}
			if !slices.Equal(groups, w.Groups) {
				t.Fatalf("a group is split or empty: %+v", w)
			}
			for i, tab := range w.Tabs {
				if tab.Pinned && (tab.Group != layout.NoGroup || i > 0 && !w.Tabs[i-1].Pinned) {
					t.Fatalf("tab %d is pinned out of place: %+v", i, w)
				}
			}
		}
	})
}

func FuzzTextSurvivesExport(f *testing.F) {
	for _, seed := range []string{"", "a](javascript:x) <b>\n# c", "&#x3c;\\", "<!DOCTYPE NETSCAPE-Bookmark-file-1>", "x\uFEFF"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		checkRoundTrip(t, layout.Layout{Name: text, Windows: []layout.Window{{
			Name: "w" + text, Groups: []layout.Group{{ID: 1, Title: text}}, Tabs: []layout.Tab{{URL: "https://example.com/", Title: text, Group: 1}},
		}}})
	})
}

func TestExportKeepsTextAsText(t *testing.T) {
	l := layout.Layout{Name: "<i>", Windows: []layout.Window{{Tabs: []layout.Tab{
		{URL: "https://example.com/a)\n\"<b>", Title: "x](y)\n<img src=\"z\">"},
		{URL: "JavaScript:alert(1)", Title: "www.example.com"},
		{URL: "java\tscript:alert(1)"},
		{URL: "data:text/html,<p>"},
	}}}}
	for format, want := range map[Format]string{
		Markdown: "# \\<i\\>\n\n## Window 1\n\n" +
			`- [x\](y) \<img src="z"\>](https://example.com/a\)%0A"%3Cb%3E)` + "\n" +
			"- `JavaScript:alert(1)` www\\.example.com\n- `java%09script:alert(1)`\n- `data:text/html,%3Cp%3E`\n",
		OneTab: `https://example.com/a)%0A"<b> | x](y) <img src="z">` + "\n" +
			"not a link: JavaScript:alert(1) | www.example.com\nnot a link: java%09script:alert(1) | \ndata:text/html,<p> | \n",
		HTML: `<H1>&lt;i&gt;</H1>
<DL><p>
    <DT><H3 data-window="">Window 1</H3>
    <DL><p>
        <DT><A HREF="https://example.com/a)%0A&quot;&lt;b&gt;">x](y) &lt;img src=&quot;z&quot;&gt;</A>
        <DT><A data-url="JavaScript:alert(1)">www.example.com</A>
        <DT><A data-url="java%09script:alert(1)"></A>
        <DT><A data-url="data:text/html,&lt;p&gt;"></A>
    </DL><p>
</DL><p>
`,
	} {
		if got := export(t, l, format); !strings.HasSuffix(got, want) {
			t.Errorf("%s:\n%s", format, got)
		}
	}
	var out strings.Builder
	if err := Export(&out, l, SessionBuddy); err == nil || out.Len() > 0 {
		t.Errorf("exported an import-only format: %v", err)
	}
}
