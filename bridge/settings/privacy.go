package settings

import (
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model/query"
)

// The values of Config.PageText.
const (
	TextInMemory = "memory"
	TextOnDisk   = "disk"
	TextOff      = "off"
)

const defaultArchiveDays, maxArchiveDays = 90, 36_500

// ArchiveTime is how long closed tabs are kept. Whoever wants no backups gets no archive unasked.
func (c Config) ArchiveTime() time.Duration {
	const day = 24 * time.Hour
	switch {
	case c.ArchiveDays != nil:
		return time.Duration(*c.ArchiveDays) * day
	case c.Backups:
		return defaultArchiveDays * day
	}
	return 0
}

// Unrecorded returns the test of whether a page is among those of NeverRecord.
func (c Config) Unrecorded() func(*query.Page) bool {
	var judges []func(*query.Page) query.Verdict
	for _, text := range c.NeverRecord {
		q, _ := query.Parse(text) // One with a mistake is empty, and so matches every page.
		judges = append(judges, q.PageJudge(time.Now(), nil))
	}
	return func(page *query.Page) bool {
		return slices.ContainsFunc(judges, func(judge func(*query.Page) query.Verdict) bool { return judge(page) == query.Match })
	}
}

// MentionsPrivacy reports whether the file, even if it cannot be parsed, seems to say what
// may be recorded.
func (c Config) MentionsPrivacy() bool {
	return slices.ContainsFunc(c.lines, func(line string) bool {
		line = strings.ToLower(strings.TrimLeft(line, " \t\"'"))
		return strings.HasPrefix(line, "never") || strings.HasPrefix(line, "page_t") || strings.HasPrefix(line, "archive") &&
			!strings.HasPrefix(line, "archive_after")
	})
}

func (c Config) checkPrivacy() error {
	if !slices.Contains([]string{TextInMemory, TextOnDisk, TextOff}, c.PageText) {
		return c.ErrorAt("page_text", `page_text is "memory", "disk" or "off"`)
	}
	if days := c.ArchiveDays; days != nil && (*days < 0 || *days > maxArchiveDays) {
		return c.ErrorAt("archive_days", "archive_days is a number from 0 to 36500")
	}
	for _, text := range c.NeverRecord {
		switch q, err := query.Parse(text); {
		case err != nil:
			return c.ErrorAt("never_record", "never_record: "+err.Error())
		case q.Empty():
			return c.ErrorAt("never_record", `never_record has an empty query: write one such as "site:bank.example"`)
		case len(q.Phrases()) > 0:
			return c.ErrorAt("never_record", "never_record cannot use text:, since that would have to read the page")
		}
	}
	return nil
}
