// Package extension carries the browser extension, and writes it out with its
// pairing file.
package extension

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/store"
)

//go:generate go run icon.go

//go:embed files
var embedded embed.FS

const pairingFile = "pairing.json"

var sources = sync.OnceValue(func() map[string][]byte {
	files := map[string][]byte{}
	entries, _ := fs.ReadDir(embedded, "files") // Embedded files cannot fail to read.
	for _, entry := range entries {
		files[entry.Name()], _ = embedded.ReadFile("files/" + entry.Name())
	}
	return files
})

// Fingerprint identifies the code and permissions of the extension that this
// build writes under a set-up. A running extension reports the one it loaded.
func Fingerprint(s settings.Setup) string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(sources())) {
		sum.Write(sources()[name])
	}
	sum.Write(encode(manifest(s)))
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

func encode(v any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // Maps of strings and numbers always encode.
	return text.Bytes()
}

func files(s settings.Setup) map[string][]byte {
	all := maps.Clone(sources())
	all["manifest.json"] = encode(manifest(s))
	all["build.js"] = fmt.Appendf(nil, "export const FILES = %q;\n", Fingerprint(s))
	all[pairingFile] = encode(map[string]any{"port": s.Port, "secret": s.Secret})
	return all
}

// Stale lists the files in the set-up's folder that are missing or differ from
// what Write would put there.
func Stale(s settings.Setup) (names []string) {
	for name, want := range files(s) {
		if have, err := os.ReadFile(filepath.Join(s.ExtensionDir, name)); err != nil || !bytes.Equal(have, want) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Write brings the set-up's folder up to date. It refuses a folder that holds
// something else.
func Write(s settings.Setup) error {
	entries, _ := os.ReadDir(s.ExtensionDir) // A missing folder is an empty one.
	all := files(s)
	paired := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == pairingFile || e.Name() == "handshake.js" })
	if len(entries) > 0 && !paired {
		return fmt.Errorf("%s holds other files: give the extension a new or empty folder", s.ExtensionDir)
	}
	stale := Stale(s)
	// The pairing file goes first, as the mark of a folder that is ours.
	if i := slices.Index(stale, pairingFile); i > 0 {
		stale[0], stale[i] = stale[i], stale[0]
	}
	for _, name := range stale {
		if err := store.WriteFile(filepath.Join(s.ExtensionDir, name), all[name]); err != nil {
			return err
		}
	}
	return nil
}

// SetCopies leaves in the extension's folder whether it may keep a copy of the open tabs,
// and of the closed ones. It cannot read the config, and must know before any hub has connected.
func SetCopies(s settings.Setup, config settings.Config) error {
	return errors.Join(
		setMarker(filepath.Join(s.ExtensionDir, "no-backups"), !config.Backups),
		setMarker(filepath.Join(s.ExtensionDir, "no-archive"), config.ArchiveTime() == 0),
	)
}

func setMarker(path string, present bool) error {
	switch _, err := os.Stat(path); {
	case !present && err == nil:
		return os.Remove(path)
	case present && err != nil:
		return os.WriteFile(path, nil, 0o600)
	}
	return nil
}
