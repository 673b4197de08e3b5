package formats

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/model/layout"
)

// generated returns a file in each format with the same n tabs, 100 to a window.
func generated(b *testing.B, n int) map[Format]string {
	b.Helper()
	var l layout.Layout
	var urls, byID, listed []string
	for w := range n / 100 {
		window := layout.Window{Groups: []layout.Group{{ID: 1, Title: "Research"}}}
		var keyed, plain []string
		for i := range 100 {
			t := layout.Tab{
				URL:   fmt.Sprintf("https://example.com/articles/%d/%d?ref=home", w, i),
				Title: fmt.Sprintf("Article %d | Example news", i), Group: layout.GroupID(i / 50),
			}
			object := fmt.Sprintf(`{"index":%d,"url":%q,"title":%q,"pinned":false,"groupId":-1}`, i, t.URL, t.Title)
			window.Tabs, urls = append(window.Tabs, t), append(urls, t.URL)
			keyed, plain = append(keyed, fmt.Sprintf(`"%d":%s`, i, object)), append(plain, object)
		}
		l.Windows = append(l.Windows, window)
		byID = append(byID, fmt.Sprintf(`"%d":{%s}`, w, strings.Join(keyed, ",")))
		listed = append(listed, `{"tabs":[`+strings.Join(plain, ",")+`]}`)
	}
	files := map[Format]string{
		URLList:           strings.Join(urls, "\n"),
		TabSessionManager: `[{"windows":{` + strings.Join(byID, ",") + `}}]`,
		SessionBuddy:      `{"sessions":[{"windows":[` + strings.Join(listed, ",") + `]}]}`,
	}
	for _, format := range ExportFormats() {
		files[format] = export(b, l, format)
	}
	return files
}

func BenchmarkImport(b *testing.B) {
	for _, n := range []int{500, 5000} {
		files := generated(b, n)
		for _, format := range append(ExportFormats(), URLList, TabSessionManager, SessionBuddy) {
			b.Run(fmt.Sprintf("%s/%d", format, n), func(b *testing.B) {
				b.SetBytes(int64(len(files[format])))
				b.ReportAllocs()
				for b.Loop() {
					if _, report, err := Import(strings.NewReader(files[format])); report.Tabs != n || report.Format != format {
						b.Fatal(report, err)
					}
				}
			})
		}
	}
}
