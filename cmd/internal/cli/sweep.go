package cli

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/tabtiller/tabtiller/bridge/launch"
)

// throwawayFolder returns a folder that a second process makes, and removes when
// this one ends. That way it goes even after SIGKILL.
func throwawayFolder() (path string, remove func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return "", nil, err
	}
	sweeper := exec.Command(self, "demo", "sweep")
	sweeper.Stderr = os.Stderr
	alive, err := sweeper.StdinPipe()
	if err != nil {
		return "", nil, err
	}
	named, err := sweeper.StdoutPipe()
	if err == nil {
		err = sweeper.Start()
	}
	if err != nil {
		return "", nil, err
	}
	remove = func() {
		alive.Close()
		_ = sweeper.Wait() // It has said on stderr what it could not remove.
	}
	if _, err := fmt.Fscanf(named, "%q", &path); err != nil {
		remove()
		return "", nil, fmt.Errorf("making the demo's folder: %w", err)
	}
	return path, remove, nil
}

// sweep is that second process. It heeds no signal, only the end of its input.
func (a *app) sweep() error {
	folder, err := launch.MkdirTemp("tabtiller-demo-")
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "%q\n", folder)
	_, _ = io.Copy(io.Discard, a.stdin) // However it ends, the demo is over.
	_, killed := os.Lstat(filepath.Join(folder, "profile", "SingletonLock"))
	if killed == nil {
		// The browser did not quit by itself, so its processes may still be writing.
		time.Sleep(time.Second)
		launch.RemoveSocket(filepath.Join(folder, "profile"))
	}
	return os.RemoveAll(folder)
}
