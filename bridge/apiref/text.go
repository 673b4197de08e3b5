package apiref

import (
	"fmt"
	"strings"
)

// pageWidth is where lists of allowed values wrap.
const pageWidth = 80

// Text returns the member's page as plain text, ending in a newline.
func (m Member) Text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "chrome.%s (%s)\n\n", m.Name, m.Kind)
	for _, signature := range m.Signatures {
		fmt.Fprintf(&b, "  %s\n", signature)
	}
	params, result := "Parameters", "Result"
	if m.Kind == Event {
		params = "Filter arguments"
		result = "The listener gets"
	}
	writeSection(&b, params, m.Params)
	writeSection(&b, result, m.Result)
	b.WriteByte('\n')
	if m.CallbackOnly {
		b.WriteString("It answers through a callback only.\n")
	}
	if m.NeedsAnswer {
		b.WriteString("It cannot be watched: it needs a response, a Port or rules.\n")
	}
	if len(m.Permissions) > 0 {
		fmt.Fprintf(&b, "Permissions: %s\n", strings.Join(m.Permissions, ", "))
	}
	fmt.Fprintf(&b, "Documentation: %s\n", m.DocURL)
	return b.String()
}

func writeSection(b *strings.Builder, heading string, fields []Field) {
	if len(fields) > 0 {
		fmt.Fprintf(b, "\n%s\n", heading)
		writeFields(b, fields, 2)
	}
}

func writeFields(b *strings.Builder, fields []Field, indent int) {
	width := 0
	for _, f := range fields {
		width = max(width, len(f.label()))
	}
	for _, f := range fields {
		line := fmt.Sprintf("%*s%-*s  %s", indent, "", width, f.label(), f.Type)
		separator := ":"
		for _, value := range f.Enum {
			line += separator
			if len(line)+len(value)+len(` "",`) > pageWidth {
				b.WriteString(line + "\n")
				line = strings.Repeat(" ", indent+width+3)
			}
			line += fmt.Sprintf(" %q", value)
			separator = ","
		}
		b.WriteString(line + "\n")
		writeFields(b, f.Fields, indent+2)
	}
}

func (f Field) label() string {
	if f.Optional {
		return f.Name + "?"
	}
	return f.Name
}
