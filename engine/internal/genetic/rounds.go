package genetic

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cadxlab/cadxlab/internal/parallel"
)

// spinFor is how long a worker polls for the next round before it sleeps. A
// generation can take less time than waking a thread does.
const spinFor = 150 * time.Microsecond

// inRounds runs every block of a round in parallel, then finish alone, and only
// then the next round. All rounds share one loop, so that workers stay at hand.
func inRounds(
	ctx context.Context, rounds, blocks int,
	work func(ctx context.Context, round, block int) error, finish func(round int) error,
) error {
	g := &gate{}
	g.changed.L = &g.mu
	defer context.AfterFunc(ctx, g.abandon)()
	var finished atomic.Int64
	err := parallel.For(ctx, rounds*blocks, func(ctx context.Context, i int) error {
		round, succeeded := i/blocks, false
		if !g.await(round) {
			return nil
		}
		defer func() {
			if !succeeded {
				g.abandon()
			}
		}()
		if err := work(ctx, round, i%blocks); err != nil {
			return err
		}
		if int(finished.Add(1)) == (round+1)*blocks {
			if err := finish(round); err != nil {
				return err
			}
			g.signal(func() { g.open.Add(1) })
		}
		succeeded = true
		return nil
	})
	if err == nil && int(g.open.Load()) < rounds {
		return ctx.Err()
	}
	return err
}

// A gate holds workers back until their round opens.
type gate struct {
	open      atomic.Int64 // the round under way
	abandoned bool
	mu        sync.Mutex
	changed   sync.Cond
}

// await reports whether the round opened before the work was abandoned.
func (g *gate) await(round int) bool {
	isOpen := func() bool { return int(g.open.Load()) >= round }
	if isOpen() {
		return true
	}
	for start := time.Now(); time.Since(start) < spinFor; {
		if isOpen() {
			return true
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for !isOpen() && !g.abandoned {
		g.changed.Wait()
	}
	return isOpen()
}

func (g *gate) abandon() { g.signal(func() { g.abandoned = true }) }

func (g *gate) signal(change func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change()
	g.changed.Broadcast()
}
