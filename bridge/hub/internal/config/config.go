// Package config is the hub's one source of config.toml.
package config

import (
	"cmp"
	"sync/atomic"

	"github.com/tabtiller/tabtiller/bridge/settings"
)

// Config is the settings that are in force.
type Config struct {
	settings.Config
	// Mistake is what is wrong with the file as it is now, or nil.
	Mistake error
	// Unsure says that the Mistake may hide a wish for less to be recorded.
	Unsure bool
}

// Source reads the file whenever it is asked, and keeps the last good one.
type Source struct {
	paths    settings.Paths
	lastGood atomic.Pointer[settings.Config]
}

// NewSource returns the source of a user's config.
func NewSource(paths settings.Paths) *Source { return &Source{paths: paths} }

// Get returns the file's settings or, while it has a mistake, those of the last good
// one. If there has been none it returns the mistake, beside what could be read.
func (s *Source) Get() (Config, error) {
	read, mistake := s.paths.ReadConfig()
	if mistake == nil {
		s.lastGood.Store(&read)
		return Config{Config: read}, nil
	}
	good := s.lastGood.Load()
	known, sure := read.PrivacyOver(*cmp.Or(good, &read))
	config := Config{known, mistake, !sure}
	if good == nil {
		return config, mistake
	}
	// Switching backups off must not wait for a mistake on another line to be fixed.
	config.Backups = config.Backups && read.Backups
	return config, nil
}
