// Package screenshots holds the pictures of the manual. `make screenshots` draws
// them anew, by driving the real binary on the demo.
package screenshots
