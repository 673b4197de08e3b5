package topics_test

import (
	"fmt"
	"testing"

	"github.com/tabtiller/tabtiller/cmd/demo/week"
	"github.com/tabtiller/tabtiller/model/topics"
)

func BenchmarkAnalyzeAndPropose(b *testing.B) {
	for _, textSize := range []int{0, 2000} {
		for _, n := range []int{1000, 10000} {
			b.Run(fmt.Sprintf("tabs=%d/long-text=%t", n, textSize > 0), func(b *testing.B) {
				tabs := week.Many(n, textSize)
				b.ReportAllocs()
				for b.Loop() {
					if len(topics.Analyze(tabs, nil).Propose(0)) == 0 {
						b.Fatal("nothing was proposed")
					}
				}
			})
		}
	}
}

func BenchmarkAnotherGrain(b *testing.B) {
	analysis := topics.Analyze(week.Many(1000, 0), nil)
	for b.Loop() {
		analysis.Propose(1)
	}
}
