package settings

import (
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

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

// PrivacyOver is for a file with a mistake. It returns base with what the file says may be
// recorded, and whether that is sure: the file could be read, and the mistake is elsewhere.
func (c Config) PrivacyOver(base Config) (_ Config, sure bool) {
	text, sure := c.privacyText()
	said := Defaults()
	meta, err := toml.Decode(text, &said)
	said.PageText = strings.ToLower(said.PageText)
	if !sure || err != nil || len(meta.Undecoded()) > 0 || said.check() != nil {
		return base, false
	}
	if meta.IsDefined("archive_days") {
		base.ArchiveDays = said.ArchiveDays
	}
	if meta.IsDefined("page_text") {
		base.PageText = said.PageText
	}
	if meta.IsDefined("page_text_mib") {
		base.PageTextMiB = said.PageTextMiB
	}
	if meta.IsDefined("never_record") {
		base.NeverRecord = said.NeverRecord
	}
	return base, true
}

// privacyText returns the statements that seem to say what may be recorded. It fails if the
// file could not be read, or if one of them is in a table, where it has no effect.
func (c Config) privacyText() (text string, ok bool) {
	inTable, inList := false, false
	for _, line := range c.lines {
		switch {
		case inList, mentionsPrivacy(line):
			if inTable {
				return "", false
			}
			text += line + "\n"
			if !inList || strings.Contains(line, "]") {
				_, err := toml.Decode(text, new(any))
				inList = err != nil
			}
		case strings.HasPrefix(strings.TrimSpace(line), "["):
			inTable = true
		}
	}
	return text, c.lines != nil
}

// mentionsPrivacy reports whether a line sets one of the privacy keys, even misspelt.
func mentionsPrivacy(line string) bool {
	key, _, _ := strings.Cut(strings.ToLower(line), "=")
	key = strings.NewReplacer("_", "", "-", "", " ", "", "\t", "", `"`, "", "'", "").Replace(key)
	if strings.HasPrefix(key, "#") || key == "archiveafter" {
		return false
	}
	starts := func(start string) bool { return strings.HasPrefix(key, start) }
	return slices.ContainsFunc([]string{"never", "paget", "archive"}, starts) || strings.HasSuffix(key, "record")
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
