package layout_test

import (
	"slices"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/model/layout"
)

// shelf adds backups as the hub does, thinning after each.
type shelf struct {
	kept []layout.Entry
	now  time.Time
	size int64
}

func (s *shelf) add(after time.Duration, run string, tabs int) {
	s.now = s.now.Add(after)
	s.kept = slices.Insert(s.kept, 0, layout.Entry{Saved: s.now, Run: run, Tabs: tabs, Size: int64(tabs) * 200})
	surplus := layout.Thin(s.kept, s.now, s.size)
	s.kept = slices.DeleteFunc(s.kept, func(e layout.Entry) bool {
		return slices.ContainsFunc(surplus, func(other layout.Entry) bool { return other.Saved.Equal(e.Saved) })
	})
}

func TestThinningKeepsToItsSizeAndSpreadsByAge(t *testing.T) {
	s := shelf{now: time.Unix(1_800_000_000, 0), size: 4 << 20}
	for i := range 20_000 {
		s.add(3*time.Minute, "run", 100+i%7)
	}
	var total int64
	for _, e := range s.kept {
		total += e.Size
	}
	if oldest := s.now.Sub(s.kept[len(s.kept)-1].Saved); total > s.size || oldest < 30*24*time.Hour || len(s.kept) > 110 {
		t.Errorf("%d backups of %d bytes reach back %v", len(s.kept), total, oldest)
	}
}

func TestThinningKeepsWhatRecoveryNeedsAtAnySize(t *testing.T) {
	s := shelf{now: time.Unix(1_800_000_000, 0), size: 1}
	s.kept = []layout.Entry{{Saved: s.now, Run: "old", Tabs: 5, Size: 1000, SetAside: true}}
	for _, tabs := range []int{800, 300} {
		s.add(time.Second, "before", tabs)
	}
	for _, tabs := range []int{9, 8, 7, 6} {
		s.add(time.Second, "now", tabs)
	}
	var kept []int
	for _, e := range s.kept {
		kept = append(kept, e.Tabs)
	}
	if !slices.Equal(kept, []int{6, 7, 300, 5}) {
		t.Errorf("the backups that are kept have %v tabs", kept)
	}
}
