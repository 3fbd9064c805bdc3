package stdlib

import (
	"context"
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
	running atomic.Pointer[context.Context] // the outermost sweep's
	ended   atomic.Bool                     // the task has met an incomplete sweep
}

// enter reports whether a sweep is the outermost one, which must then leave. One
// that was interrupted does not count, though a trial of it may still be stuck.
func (s *sweeps) enter(ctx context.Context) (leave func(), outermost bool) {
	outer := s.running.Load()
	if outer != nil && (*outer).Err() == nil || !s.running.CompareAndSwap(outer, &ctx) {
		return nil, false
	}
	return func() { s.running.CompareAndSwap(&ctx, nil) }, true
}
