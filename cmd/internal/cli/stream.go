package cli

import (
	"context"
	"errors"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// stream prints a watch, line by line.
type stream struct {
	*app
	spec  bridge.WatchSpec
	read  bridge.ReadOptions
	limit int
	// timeout counts from when the watch listens.
	timeout timeLimit

	printed int
	// gap is what was lost since the last line.
	gap gap
	// several says that more than one browser has been heard from.
	several bool
}

// gap goes on the line after a loss, so that a script need not read stderr.
type gap struct {
	Dropped int  `json:"dropped,omitempty"`
	Reset   bool `json:"reset,omitempty"`
}

var errNoReader = errors.New("nobody reads the output any more")

func (s *stream) run(ctx context.Context, client *bridge.Client) error {
	if s.limit < 0 {
		return usage("--limit is a number of lines")
	}
	if err := s.timeout.check(); err != nil {
		return err
	}
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	whenUnread(s.stdout, func() { stop(errNoReader) })
	// A write to a full pipe cannot be cancelled.
	_, err := interruptible(ctx, func() (wire.None, error) { return wire.None{}, s.follow(ctx, client) })
	switch {
	case errors.Is(err, errNoReader) || errors.Is(context.Cause(ctx), errNoReader):
		return nil
	case err != nil && ctx.Err() != nil:
		return exitCode(130)
	}
	return err
}

func (s *stream) follow(ctx context.Context, client *bridge.Client) error {
	watch, err := client.Watch(ctx, s.spec)
	if err != nil {
		return err
	}
	s.say("watching")
	ctx, stop := s.timeout.start(ctx)
	defer stop()
	for batch, err := range watch.Follow(ctx, s.read) {
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return s.timedOut()
		}
		if err != nil {
			return err
		}
		if _, err := s.stdout.Write(s.lines(batch)); brokenPipe(err) {
			return errNoReader
		} else if err != nil {
			return err
		}
		if s.limit > 0 && s.printed == s.limit {
			return nil
		}
		if batch.Closed {
			return model.Errorf(model.Failed, "the watch has ended: %s", batch.Reason)
		}
	}
	return nil
}

// timedOut is a failure only for someone who waits for a number of lines.
func (s *stream) timedOut() error {
	if s.limit == 0 {
		return nil
	}
	return model.Errorf(model.Failed, "%d of %s came in %v", s.printed, model.Count(s.limit, "line"), *s.timeout.value)
}

// lines reports a batch's losses, and returns the text of its entries.
func (s *stream) lines(batch bridge.Batch) (text []byte) {
	s.several = s.several || batch.Browsers > 1
	s.gap.Dropped += batch.Dropped
	if batch.Dropped > 0 {
		s.say("dropped %s that came faster than they were read; --buffer keeps more", model.Count(batch.Dropped, "event"))
	}
	if batch.Reset {
		s.gap.Reset = true
		s.say("reset, events may have been missed: %s", batch.Reason)
	}
	for _, e := range batch.Entries {
		if s.limit > 0 && s.printed == s.limit {
			break
		}
		if !s.several {
			e.Browser = ""
		}
		text = append(text, s.line(e)...)
		s.printed++
		s.gap = gap{}
	}
	return text
}

func (s *stream) line(e bridge.Entry) []byte {
	if e.Level != "" && !s.json {
		return []byte(s.plainLine(e))
	}
	e.Tab = 0
	e.Origin = ""
	raw, _ := wire.Append(nil, struct { // All of it was JSON a moment ago.
		bridge.Entry
		gap
	}{e, s.gap})
	if s.width > 0 {
		raw = []byte(model.Redact(string(raw)))
	}
	return append(escapeUnsafe(raw), '\n')
}

// plainLine writes an entry of a console or the log: for a pipe tab-separated
// on one line, and for a terminal with a stack trace indented below it.
func (s *stream) plainLine(e bridge.Entry) string {
	cells := []string{time.UnixMilli(e.Time).Format("15:04:05.000"), e.Level}
	if e.Browser != "" {
		cells = append(cells, e.Browser)
	}
	if e.Truncated {
		e.Text += "… (truncated)"
	}
	if s.width == 0 {
		return cleanLines(append(cells, e.Text), "\t")
	}
	cells[1] += strings.Repeat(" ", max(0, len("warning")-len(e.Level)))
	return cleanLines(strings.Split(strings.Join(append(cells, e.Text), " "), "\n"), "\n    ")
}
