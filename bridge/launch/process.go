package launch

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"
)

// run starts cmd with the debugging pipe attached, and watches it until it ends.
func (b *Browser) run(cmd *exec.Cmd) error {
	var ends [3]struct{ r, w *os.File }
	closeAll := func() {
		for _, end := range ends {
			end.r.Close()
			end.w.Close()
		}
	}
	for i := range ends {
		var err error
		ends[i].r, ends[i].w, err = os.Pipe()
		if err != nil {
			closeAll()
			return err
		}
	}
	requests := ends[0]
	replies := ends[1]
	stderr := ends[2]
	cmd.Stderr = stderr.w

	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends,
		// so this goroutine holds its thread for the browser's whole life.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(b.done)
		defer closeAll()

		var err error
		b.kill, err = spawn(cmd, requests.r, replies.w)
		started <- err
		if err != nil {
			return
		}
		requests.r.Close()
		replies.w.Close()
		stderr.w.Close()
		b.await(cmd, stderr.r)
		if !cmd.ProcessState.Exited() {
			RemoveSocket(b.profile)
		}
	}()
	if err := <-started; err != nil {
		return err
	}
	b.pipe = newPipe(replies.r, requests.w)
	return nil
}

// await returns when the browser and its children have ended. They all
// inherit its standard error, so the end of that stream is the end of the last one.
func (b *Browser) await(cmd *exec.Cmd, stderr *os.File) {
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(&b.stderr, stderr)
	}()
	_ = cmd.Wait() // a killed browser has ended as well as any other
	b.kill()
	giveUp := time.AfterFunc(childGrace, func() { stderr.Close() })
	defer giveUp.Stop()
	<-drained
}

// RemoveSocket removes the temporary folder that a killed browser leaves
// outside its profile.
func RemoveSocket(profile string) {
	if socket, err := os.Readlink(filepath.Join(profile, "SingletonSocket")); err == nil {
		dir := filepath.Dir(socket)
		for _, path := range []string{socket, filepath.Join(dir, "SingletonCookie"), dir} {
			_ = os.Remove(path)
		}
	}
}

// tail keeps the end of what is written to it, to explain a failed start.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const keep = 2048
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-keep):]
	return len(p), nil
}
