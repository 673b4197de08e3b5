package extension

import (
	"errors"
	"os"

	"github.com/gofrs/flock"

	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/store"
)

// Install pairs with a new secret and port unless there is a pairing already,
// lets choose change the set-up, and writes it and the extension.
func Install(paths settings.Paths, choose func(*settings.Setup)) (settings.Setup, error) {
	if err := os.MkdirAll(paths.State, 0o700); err != nil {
		return settings.Setup{}, err
	}
	lock := flock.New(paths.InState("setup.lock"))
	if err := lock.Lock(); err != nil {
		return settings.Setup{}, err
	}
	defer lock.Close()
	s, err := paths.ReadSetup()
	if errors.Is(err, store.ErrDamaged) {
		_, err = store.SetAside(paths.SetupFile())
		if err == nil {
			err = settings.ErrNotSetUp
		}
	}
	if errors.Is(err, settings.ErrNotSetUp) {
		s, err = paths.NewSetup()
	}
	if err != nil {
		return s, err
	}
	if choose != nil {
		choose(&s)
	}
	if err := Write(s); err != nil {
		return s, err
	}
	config, _ := paths.ReadConfig() // With a mistake elsewhere, it still says this.
	if err := SetCopies(s, config); err != nil {
		return s, err
	}
	return s, store.Write(paths.SetupFile(), s)
}
