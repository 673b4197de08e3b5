// Package docs is the manual. Its tests run the manual's examples.
package docs
