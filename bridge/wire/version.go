package wire

import (
	"runtime/debug"
	"sync"

	"golang.org/x/mod/semver"
)

// version is set by the linker in a release.
var version string

// Version is this build's semantic version.
func Version() string {
	if version != "" {
		return version
	}
	return moduleVersion()
}

var moduleVersion = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok && semver.IsValid(info.Main.Version) {
		return info.Main.Version
	}
	return "v0.0.0-0.dev"
})

// Outdated reports whether the hub that sent this greeting is older than this build.
func (g Greeting) Outdated() bool {
	return g.Protocol < Protocol || g.Protocol == Protocol && semver.Compare(g.Version, Version()) < 0
}
