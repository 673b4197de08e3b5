package fulltext

import (
	"strings"
	"unicode/utf8"
)

// Lead returns the first sentences of the page, without the menus before them.
func (d *Doc) Lead() string {
	if d == nil {
		return ""
	}
	return d.lead
}

func leadOf(text string) string {
	const size, longLine = 500, 80
	var lead []byte
	for line := range strings.SplitSeq(text, "\n") {
		last, _ := utf8.DecodeLastRuneInString(line)
		if len(line) >= longLine || strings.ContainsRune(".!?。！？", last) {
			lead = append(append(lead, line[:min(len(line), size-len(lead))]...), '\n')
		}
		if len(lead) >= size {
			break
		}
	}
	return strings.ToValidUTF8(string(lead), "")
}
