package stdlib

import (
	"sync/atomic"

	"github.com/cadxlab/cadxlab/engine/study"
)

// Settings are what the command line decides for a whole session.
type Settings struct {
	Journal string      // the folder where sweeps record their trials, or ""
	Task    *study.Task // makes the session one task of a cluster's round, or nil
}

// sweeps is what a session's sweeps share.
type sweeps struct {
	history study.History
	running atomic.Bool // any sweep that starts now is inside a trial
	ended   atomic.Bool // the task has met an incomplete sweep
}
