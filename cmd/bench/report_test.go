package bench

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// times are the durations of one piece of work.
type times []time.Duration

func (t times) at(percent int) time.Duration {
	return slices.Sorted(slices.Values(t))[min(len(t)*percent/100, len(t)-1)]
}

func (t times) median() time.Duration { return t.at(50) }

// sample runs the pieces of work in turn, so that all see the same machine. Each
// times itself, and so can prepare and check off the clock.
func sample(rounds int, works ...func() time.Duration) []times {
	all := make([]times, len(works))
	for range rounds {
		for i, work := range works {
			all[i] = append(all[i], work())
		}
	}
	return all
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func ms(d time.Duration) string {
	if d >= 100*time.Millisecond {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f ms", float64(d.Microseconds())/1000)
}

// row prints one line of the report.
func row(work, result, remark string) { fmt.Printf("| %-52s | %10s | %s\n", work, result, remark) }

// target prints a line with a target, and whether it holds.
func target(work, result, aim string, holds bool) {
	row(work, result, aim+map[bool]string{true: ": holds", false: ": MISSED"}[holds])
}

func faster(work string, ours, theirs times, than string, factor float64) {
	ratio := float64(theirs.median()) / float64(ours.median())
	target(work, ms(ours.median()), fmt.Sprintf("%.1fx faster than %s (%s); target %gx", ratio, than, ms(theirs.median()), factor), ratio >= factor)
}

func within(work string, ours, base times, of string, margin time.Duration) {
	over := ours.median() - base.median()
	target(work, ms(ours.median()), fmt.Sprintf("%s over %s (%s); target %s", ms(over), of, ms(base.median()), ms(margin)), over <= margin)
}

// process times a whole process that must succeed and print some text.
func process(b *testing.B, cmd *exec.Cmd, want string) time.Duration {
	b.Helper()
	// A file, unlike a pipe, needs no reader to compete with the process for a core.
	output, err := os.CreateTemp("", "tabtiller-bench-")
	browsertest.Must(b, err)
	defer os.Remove(output.Name()) //nolint:errcheck // It is in the temporary folder.
	defer output.Close()
	cmd.Stdout, cmd.Stderr = output, output
	took := timed(func() { err = cmd.Run() })
	if printed, _ := os.ReadFile(output.Name()); err != nil || !bytes.Contains(printed, []byte(want)) {
		b.Fatalf("%.200s: %v, and no %q in %.300q", cmd, err, want, printed)
	}
	return took
}

// command is work that runs tabtiller.
func command(b *testing.B, w *browsertest.World, want string, args ...any) func() time.Duration {
	return func() time.Duration { return process(b, w.Command(args...), want) }
}

// usage reads a Linux process's resident memory and the processor time that it has had.
func usage(b *testing.B, pid int) (mib float64, cpu time.Duration) {
	b.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		b.Skip("memory and processor time are read from Linux's /proc")
	}
	_, rss, _ := strings.Cut(string(status), "VmRSS:")
	kib, _ := strconv.Atoi(strings.Fields(rss)[0])
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, thread := range threads {
		var ran time.Duration
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/schedstat", pid, thread.Name()))
		_, _ = fmt.Sscan(string(stat), &ran)
		cpu += ran
	}
	return float64(kib) / 1024, cpu
}

func hubPID(b *testing.B, w *browsertest.World) int {
	b.Helper()
	status, err := w.Client.Status(b.Context(), false)
	browsertest.Must(b, err)
	return status.PID
}

const rules = "[[rules]]\nquery = \"report\"\ngroup = \"Reports\"\n\n[[rules]]\nquery = \"東京\"\ngroup = \"Tokyo\"\n"

// editor returns the environment of an editor that deletes nothing and moves the last line up.
func editor(b *testing.B) []string {
	b.Helper()
	path := b.TempDir() + "/editor"
	script := `#!/bin/sh
awk '{ l[NR] = $0 } END { t = l[NR]; l[NR] = l[NR-1]; l[NR-1] = t; for (i = 1; i <= NR; i++) print l[i] }' "$1" > "$1.new" && cat "$1.new" > "$1" && rm "$1.new"
`
	browsertest.Must(b, os.WriteFile(path, []byte(script), 0o700))
	return []string{"VISUAL=" + path, "SSH_CONNECTION=bench"}
}
