// Package bench times every feature through each interface that users call,
// beside its baseline, and checks each result while it does. It holds only
// benchmarks: `make bench` runs them, and docs/performance.md explains them.
package bench
