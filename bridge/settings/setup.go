package settings

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	random "math/rand/v2"
	"net"
	"path/filepath"
	"strconv"

	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// Setup is the pairing, and the choices that were made with `tabtiller setup`.
type Setup struct {
	store.Format
	Port         int      `json:"port"`
	Secret       string   `json:"secret"`
	ExtensionDir string   `json:"extensionDir"`
	NoPages      bool     `json:"noPages,omitempty"`
	Permissions  []string `json:"permissions,omitempty"`
	// Autostart is nil until the person has said whether the hub starts at login.
	Autostart *bool `json:"autostart,omitempty"`
}

// ErrNotSetUp is the error before the first `tabtiller setup`.
var ErrNotSetUp = model.Errorf(model.NoBrowser, "no browser is connected: run `tabtiller setup` to connect yours, or `tabtiller demo` to try a throwaway one")

// SetupFile is where the set-up is kept.
func (p Paths) SetupFile() string { return p.InState("setup.json") }

// ReadSetup returns the stored set-up.
func (p Paths) ReadSetup() (Setup, error) {
	var s Setup
	err := store.Read(p.SetupFile(), &s)
	if err == nil && (s.Port <= 0 || len(s.Secret) < 32) {
		err = fmt.Errorf("%s %w: it lacks the port or the secret", p.SetupFile(), store.ErrDamaged)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Setup{}, ErrNotSetUp
	case errors.Is(err, store.ErrDamaged):
		return Setup{}, fmt.Errorf("%w; run `tabtiller setup` to pair again", err)
	}
	return s, err
}

// NewSetup draws a secret and a free port.
func (p Paths) NewSetup() (Setup, error) {
	s := Setup{Format: store.Current, Secret: rand.Text() + rand.Text(), ExtensionDir: filepath.Join(p.Data, "extension")}
	var err error
	for range 100 {
		// Below the range that systems hand out to outgoing connections.
		s.Port = 20000 + random.IntN(12000)
		var listener net.Listener
		listener, err = net.Listen("tcp", s.Address())
		if err == nil {
			return s, listener.Close()
		}
	}
	return s, fmt.Errorf("finding a free port: %w", err)
}

// Address is where the hub listens: loopback only.
func (s Setup) Address() string { return "127.0.0.1:" + strconv.Itoa(s.Port) }

// URL is the hub's WebSocket.
func (s Setup) URL() string { return "ws://" + s.Address() + wire.Path }
