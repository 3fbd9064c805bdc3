package rt

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/cadxlab/cadxlab/internal/memory"
)

// memoryCheckEvery is short enough that a loop cannot outgrow the margin between checks.
const memoryCheckEvery = 50 * time.Millisecond

// A cell is the latest call of Run.
type cell struct {
	values   context.Context
	finished atomic.Bool
}

// Context has the running cell's values, and is cancelled by an interrupt.
func (r *Runtime) Context() context.Context {
	return cellContext{r.life.Load().ctx, r.cell.Load().values}
}

type cellContext struct {
	context.Context
	values context.Context
}

func (c cellContext) Value(key any) any {
	if value := c.values.Value(key); value != nil {
		return value
	}
	return c.Context.Value(key)
}

// Run runs body as a cell's main goroutine, and returns its failure or nil.
func (r *Runtime) Run(ctx context.Context, body func()) *Panic {
	current := &cell{values: context.WithoutCancel(ctx)}
	r.cell.Store(current)
	defer current.finished.Store(true)
	if r.life.Load().ctx.Err() != nil {
		r.renew() // a goroutine failed just as the last cell ended
	}
	l, done := r.life.Load(), make(chan *Panic, 1)
	r.start(l, body, func(p *Panic) { done <- p })

	tick := time.NewTicker(memoryCheckEvery)
	defer tick.Stop()
	for {
		select {
		case p := <-done:
			if l.ctx.Err() == nil {
				return p
			}
			done <- p
		case <-ctx.Done():
			l.stop(&Panic{Message: "interrupted", Cause: ctx.Err(), Interrupt: true, fatal: true})
		case <-tick.C:
			if r.outOfMemory() {
				l.stop(refusal("out of memory: the session holds more than its limit of %.1f GB; "+
					"free a large variable by setting it to nil, or all of them with %%reset", memory.Limit()/1e9))
			}
		case <-l.ctx.Done():
		}
		if l.ctx.Err() != nil {
			return r.unwind(l, done)
		}
	}
}

// outOfMemory reports whether the running cell must stop. What such a cell has
// assigned stays, so later cells get a little room above the limit to save or free it.
func (r *Runtime) outOfMemory() bool {
	const room = 0.1 // of the limit
	if held := memory.Held(); held > memory.Limit() && held <= r.allowance {
		return false
	}
	if !memory.Exceeded() {
		r.allowance = 0
		return false
	}
	if r.allowance == 0 {
		r.allowance = memory.Held() + room*memory.Limit()
		return true
	}
	return memory.Held() > r.allowance
}
