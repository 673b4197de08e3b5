package layout_test

import (
	"slices"
	"strconv"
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
	s.kept = slices.DeleteFunc(s.kept, func(e layout.Entry) bool { return slices.Contains(surplus, e) })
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

func TestTheLastFullCopyOutlastsQuitsAndEmptyRestarts(t *testing.T) {
	s := shelf{now: time.Unix(1_800_000_000, 0), size: 170_000}
	// The windows close one by one, and then the browser starts and dies again and again.
	for _, tabs := range []int{790, 800, 600, 300, 40} {
		s.add(20*time.Second, "day", tabs)
	}
	for i := range 300 {
		s.add(time.Hour, strconv.Itoa(i), 1)
		if got := s.kept[layout.Recovery(s.kept, strconv.Itoa(i))]; got.Tabs != 800 {
			t.Fatalf("after %d restarts, recovery takes %+v", i+1, got)
		}
	}
}

func TestRecoveryRespectsAnEarlierCleanUp(t *testing.T) {
	s := shelf{now: time.Unix(1_800_000_000, 0), size: 4 << 20}
	s.add(0, "day", 800)
	s.add(3*time.Hour, "day", 50)
	s.add(time.Minute, "next", 9)
	if got := s.kept[layout.Recovery(s.kept, "next")]; got.Tabs != 50 {
		t.Errorf("recovery takes %+v", got)
	}
}

func TestRecoveryTakesThePresentRunWhenThatLostItsTabs(t *testing.T) {
	s := shelf{now: time.Unix(1_800_000_000, 0), size: 4 << 20}
	s.add(0, "old", 70)
	s.add(300*time.Hour, "now", 200)
	s.add(2*time.Minute, "now", 20)
	if got := s.kept[layout.Recovery(s.kept, "now")]; got.Tabs != 200 {
		t.Errorf("recovery takes %+v", got)
	}
}
