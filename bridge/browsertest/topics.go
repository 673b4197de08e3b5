package browsertest

import (
	"iter"
	"testing"
)

// TopicsGrouped is the scene of ArrangeTopics once it has been grouped by topic.
const TopicsGrouped = "[Kyoto: k1@k1 k2@k2 k3@k3 k4@k4] [Postgres: p1@p1 p2@p2 p3@p3] x1@x1 x2@x2 [Bread: s3@s3 s4@s4 s1@s1 s2@s2] | x3@x3"

// TopicPages gives the names and titles of pages on three topics, and of three on none.
func TopicPages() iter.Seq2[string, string] {
	pages := [][2]string{
		{"k1", "Kyoto temples in autumn"}, {"k2", "Ryokan in Kyoto with a garden"},
		{"k3", "Kyoto bus map"}, {"k4", "Where to eat in Kyoto"},
		{"p1", "Postgres vacuum tuning"}, {"p2", "Postgres partial indexes"}, {"p3", "Locks in Postgres"},
		{"s1", "Sourdough hydration table"}, {"s2", "Shaping a sourdough boule"},
		{"s3", "Sourdough starter"}, {"s4", "Sourdough crumb"},
		{"x1", "Parcel tracking"}, {"x2", "Chess openings"}, {"x3", "Council bin days"},
	}
	return func(yield func(name, title string) bool) {
		for _, page := range pages {
			if !yield(page[0], page[1]) {
				return
			}
		}
	}
}

// ArrangeTopics opens TopicPages interleaved over two windows, each on a site of its own, with half
// of one topic in a group.
func (w *World) ArrangeTopics(tb testing.TB) *World {
	tb.Helper()
	for name, title := range TopicPages() {
		w.Page(name, "<!doctype html><title>"+title+`</title><link rel="icon" href="data:,">`)
	}
	return w.Arrange(tb, "k1@k1 p1@p1 x1@x1 s3@s3 k2@k2 p2@p2 x2@x2 k3@k3 s4@s4 p3@p3 [Bread: s1@s1 s2@s2] | x3@x3 k4@k4")
}
