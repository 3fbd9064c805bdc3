package dsltest

import (
	"runtime"
	"runtime/debug"
	"slices"
)

// DetectsRaces reports whether the test was built with -race. The detector would
// blame the session for a cell that races on purpose, so such a cell must not run as it is.
func DetectsRaces() bool {
	built, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(built.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// OneWorkerUnderRace is for a cell that changes outer state from a verb's function, and must be refused.
// With -race, verbs then have one worker until restore is called.
func OneWorkerUnderRace() (restore func()) {
	if !DetectsRaces() {
		return func() {}
	}
	before := runtime.GOMAXPROCS(1)
	return func() { runtime.GOMAXPROCS(before) }
}
