package topicstest

import (
	"math"
	"testing"
)

func TestCompare(t *testing.T) {
	// Of 21 pairs, 4 share a label, 4 a group and 2 both: (2 - 16/21) / (4 - 16/21).
	got := Compare([]string{"a", "a", "a", "b", "b", "", ""}, []int{1, 1, 0, 2, 2, 2, 0})
	if math.Abs(got.ARI-26.0/68) > 1e-9 || got.Purity != 0.8 || got.Grouped != 0.8 || got.StraysGrouped != 0.5 {
		t.Errorf("got %+v", got)
	}
}
