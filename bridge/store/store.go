// Package store keeps versioned JSON files that are private to the user and
// replaced atomically.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Version is the format version of the files that this build writes.
const Version = 1

// Format is embedded in the value of every stored file.
type Format struct {
	Version int `json:"version"`
}

// Current is the Format to write.
var Current = Format{Version}

// Why a file is refused.
var (
	ErrDamaged = errors.New("is damaged")
	ErrNewer   = errors.New("was written by a newer tabtiller; upgrade to open it")
)

// Read decodes a file into v. A missing file is fs.ErrNotExist.
func Read(path string, v any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := CheckFormat(path, data); err != nil {
		return err
	}
	if err := json.Unmarshal(data, v); err != nil {
		return fmt.Errorf("%s %w: %w", path, ErrDamaged, err)
	}
	return nil
}

// CheckFormat reports whether data, from the file at path, is of a format that
// this build reads.
func CheckFormat(path string, data []byte) error {
	var format Format
	if err := json.Unmarshal(data, &format); err != nil || format.Version < 1 {
		return fmt.Errorf("%s %w: it is not JSON with a format version", path, ErrDamaged)
	}
	if format.Version > Version {
		return fmt.Errorf("%s %w", path, ErrNewer)
	}
	return nil
}

// Write replaces a file with v as JSON.
func Write(path string, v any) error {
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return err
	}
	return WriteFile(path, append(data, '\n'))
}

// WriteFile replaces a file, and returns when the data is on disk.
func WriteFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// The replacement takes the old file's mode, so that must be private first.
	if err := os.Chmod(path, 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// SetAside keeps a damaged file under a new name, which it returns.
func SetAside(path string) (string, error) {
	for n := 1; ; n++ {
		aside := fmt.Sprintf("%s.damaged-%d", path, n)
		if _, err := os.Lstat(aside); err != nil {
			return aside, os.Rename(path, aside)
		}
	}
}
