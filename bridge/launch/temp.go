package launch

import (
	"os"

	"github.com/tabtiller/tabtiller/bridge/hostenv"
)

// MkdirTemp makes a temporary folder that the browser can read. A Snap does not
// see the system's.
func MkdirTemp(pattern string) (string, error) {
	browser, _ := Find() // Start reports a missing one.
	snap, confined := hostenv.Snap(browser)
	if !confined {
		return os.MkdirTemp("", pattern)
	}
	if err := os.MkdirAll(snap.Dir, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(snap.Dir, pattern)
}
