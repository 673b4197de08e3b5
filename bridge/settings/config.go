package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/adrg/xdg"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/query"
)

const maxConfig = 1 << 20

// Config is config.toml, with defaults for what it leaves out.
type Config struct {
	// Theme is "auto", "dark" or "light".
	Theme string `toml:"theme"`
	Mouse bool   `toml:"mouse"`
	// Keys gives actions other keys.
	Keys map[string]Keys `toml:"keys"`
	// AutoTidy applies the rules to each new page.
	AutoTidy bool          `toml:"auto_tidy"`
	Rules    []intent.Rule `toml:"rules"`
	// WatchBuffer is how many entries a watch retains.
	WatchBuffer int `toml:"watch_buffer"`
	// SessionTabs is the most tabs that one session may hold.
	SessionTabs int `toml:"session_tabs"`
	// Backups switches automatic backups, and BackupMiB bounds each browser's.
	Backups   bool `toml:"backups"`
	BackupMiB int  `toml:"backup_mib"`
	// ArchiveDays is how long closed tabs are kept; ArchiveTime gives its default.
	ArchiveDays *int `toml:"archive_days"`
	// PageText is where pages' text is kept, and PageTextMiB bounds it.
	PageText    string `toml:"page_text"`
	PageTextMiB int    `toml:"page_text_mib"`
	// NeverRecord has queries for the pages that are neither archived nor read.
	NeverRecord []string `toml:"never_record"`
	// SleepAfter and ArchiveAfter are how long a loose tab may go unused; empty is for ever.
	SleepAfter   string `toml:"sleep_after"`
	ArchiveAfter string `toml:"archive_after"`
	// LayoutsDir, if set, is where layouts are saved. Reading makes it absolute.
	LayoutsDir string    `toml:"layouts_dir"`
	Commands   []Command `toml:"commands"`

	path  string
	lines []string
}

// Keys is one key or a list of them.
type Keys []string

// UnmarshalTOML takes a string or an array of strings.
func (k *Keys) UnmarshalTOML(value any) error {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	*k = Keys{}
	for _, item := range list {
		key, ok := item.(string)
		if !ok {
			return errors.New(`keys are written in quotes, as "x" or ["x", "ctrl+w"]`)
		}
		*k = append(*k, key)
	}
	return nil
}

// Defaults is the config of someone who has none.
func Defaults() Config {
	return Config{
		Theme: "auto", Mouse: true, WatchBuffer: 500, SessionTabs: 50, Backups: true, BackupMiB: 20,
		PageText: TextInMemory, PageTextMiB: 64,
	}
}

// DecodeText turns a text file into UTF-8, following its byte order mark.
func DecodeText(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text), err
}

// ReadConfig reads config.toml. Its errors name the file and the line.
func (p Paths) ReadConfig() (Config, error) {
	c := Defaults()
	c.path = p.Config
	if info, err := os.Stat(p.Config); errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err == nil && info.Size() > maxConfig {
		return c, c.errorAt(0, "the file is over the limit of 1 MiB")
	}
	data, err := os.ReadFile(p.Config)
	if err != nil {
		return c, err
	}
	text, err := DecodeText(data)
	if err != nil {
		return c, c.errorAt(0, err.Error())
	}
	c.lines = strings.Split(text, "\n")
	meta, err := toml.Decode(text, &c)
	if at := c.line("backups", 0); err != nil && at > 0 {
		// A mistake on another line must not switch backups back on.
		c.Backups = !strings.Contains(c.lines[at-1], "false")
	}
	if at := c.line("layouts_dir", 0); err != nil && at > 0 {
		// Nor must it hide the layouts. One on this line is reported below.
		_, _ = toml.Decode(c.lines[at-1], &c)
	}
	c.LayoutsDir = absolute(c.LayoutsDir, filepath.Dir(p.Config))
	if problem, ok := errors.AsType[toml.ParseError](err); ok {
		return c, c.errorAt(problem.Position.Line, problem.Message)
	} else if err != nil {
		return c, c.errorAt(0, strings.TrimPrefix(err.Error(), "toml: "))
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return c, c.ErrorAt(unknown[0][len(unknown[0])-1], fmt.Sprintf("%q is not a setting", unknown[0].String()))
	}
	c.Theme = strings.ToLower(c.Theme)
	c.PageText = strings.ToLower(c.PageText)
	return c, c.check()
}

func (c Config) check() error {
	if !slices.Contains([]string{"auto", "dark", "light"}, c.Theme) {
		return c.ErrorAt("theme", `theme is "auto", "dark" or "light"`)
	}
	counts := map[string]int{
		"watch_buffer": c.WatchBuffer, "session_tabs": c.SessionTabs, "backup_mib": c.BackupMiB, "page_text_mib": c.PageTextMiB,
	}
	for key, value := range counts {
		if value < 1 || value > 100_000 {
			return c.ErrorAt(key, key+" is a number from 1 to 100000")
		}
	}
	for i, rule := range c.Rules {
		if err := rule.Check(); err != nil {
			return c.errorAt(c.line("rules", i), fmt.Sprintf("rule %d: %v", i+1, err))
		}
	}
	return cmp.Or(c.checkPrivacy(), c.checkIdleTimes(), c.checkCommands())
}

// absolute resolves a path from the config, in which ~ is the home folder.
func absolute(path, folder string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); ok {
		return filepath.Join(xdg.Home, rest)
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

func (c Config) checkIdleTimes() error {
	for key, value := range map[string]string{"sleep_after": c.SleepAfter, "archive_after": c.ArchiveAfter} {
		if value != "" && query.ParseAge(value) <= 0 {
			return c.ErrorAt(key, key+` is an age such as "30m", "12h", "3d" or "2w"; leave it out to switch it off`)
		}
	}
	if c.ArchiveAfter != "" && c.ArchiveTime() == 0 {
		return c.ErrorAt("archive_after", "archive_after would lose tabs, since there is no archive: set archive_days too")
	}
	return nil
}

// ErrorAt returns an error that points at the line where key is set.
func (c Config) ErrorAt(key, message string) error { return c.errorAt(c.line(key, 0), message) }

// line finds where a key or table is named for the nth time. The TOML library
// keeps positions to itself once a file has parsed.
func (c Config) line(key string, nth int) int {
	for i, line := range c.lines {
		name, _, _ := strings.Cut(strings.NewReplacer("]", "=", "#", "=").Replace(line), "=")
		name = strings.Trim(name, " \t[\"'")
		if name == key || strings.HasSuffix(name, "."+key) {
			nth--
			if nth < 0 {
				return i + 1
			}
		}
	}
	return 0
}

func (c Config) errorAt(line int, message string) error {
	if line == 0 {
		return model.Errorf(model.Usage, "%s: %s", c.path, message)
	}
	return model.Errorf(model.Usage, "%s, line %d: %s", c.path, line, message)
}
