package watchbuf

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/wire"
)

// drain tells what a reader sees from a cursor on, batch by batch.
func drain(t *testing.T, r *Ring, cursor string) string {
	t.Helper()
	var seen []string
	for more := true; more; {
		batch, err := r.Read(wire.ReadOptions{Cursor: cursor})
		if err != nil {
			t.Fatal(err)
		}
		if batch.Dropped > 0 {
			seen = append(seen, fmt.Sprint(-batch.Dropped))
		}
		if batch.Reset {
			seen = append(seen, "reset")
		}
		for _, e := range batch.Entries {
			seen = append(seen, e.Event)
		}
		if batch.Closed {
			seen = append(seen, "closed")
		}
		cursor, more = batch.Cursor, batch.HasMore
	}
	return strings.Join(seen, " ")
}

func TestLossesComeInTheirPlace(t *testing.T) {
	for script, want := range map[string]string{
		"a b reset c":         "a b reset c",
		"a reset reset":       "a reset",
		"a reset b c d e":     "-2 reset c d e",
		"a b c d reset close": "-1 b c d reset closed",
		"a close b":           "a closed",
	} {
		r := New(3)
		for step := range strings.FieldsSeq(script) {
			switch step {
			case "reset":
				r.Reset("why")
			case "close":
				r.Close("why")
			default:
				r.Add(wire.Entry{Event: step})
			}
		}
		if got := drain(t, r, r.Start()); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
		if got := drain(t, r, New(1).Start()); !strings.Contains(got, "reset") {
			t.Errorf("%s: another ring's cursor gave %q", script, got)
		}
	}
}

func TestSizeIsBounded(t *testing.T) {
	const added = 1000
	r, quotes := New(added), wire.Quote(strings.Repeat(`"`, wire.MaxEntryBytes))
	for range added {
		r.Add(wire.Entry{Args: []json.RawMessage{[]byte("7"), quotes}, Text: string(quotes)})
	}
	batch, err := r.Read(wire.ReadOptions{Cursor: r.Start()})
	if err != nil {
		t.Fatal(err)
	}
	size := 0
	for _, e := range batch.Entries {
		if size += sizeOf(e); !e.Truncated || sizeOf(e) > wire.MaxEntryBytes || string(e.Args[0]) != "7" || !json.Valid(e.Args[1]) {
			t.Fatalf("an entry of %d bytes: %.100s", sizeOf(e), e.Args)
		}
	}
	if size > wire.MaxWatchBytes || batch.Dropped+len(batch.Entries) != added {
		t.Fatalf("%d entries of %d bytes, and %d dropped", len(batch.Entries), size, batch.Dropped)
	}
}
