package parallel

import (
	"context"
	"sync/atomic"
	"testing"
	"time"
)

func TestAWaitingCallerLendsItsPlace(t *testing.T) {
	for _, workers := range []int{2, 3, 5} {
		var running, most atomic.Int64
		ctx := WithWorkers(t.Context(), workers)
		err := For(ctx, 2, func(ctx context.Context, job int) error {
			return For(ctx, 20*job, func(ctx context.Context, _ int) error {
				return For(ctx, 3, func(context.Context, int) error {
					now := running.Add(1)
					defer running.Add(-1)
					for seen := most.Load(); now > seen && !most.CompareAndSwap(seen, now); seen = most.Load() {
					}
					time.Sleep(time.Millisecond)
					return nil
				})
			})
		})
		if held := len(ctx.Value(poolKey{}).(pool)); err != nil || int(most.Load()) != workers || held != 0 {
			t.Errorf("%d workers ran %d bodies at once and kept %d places (%v)", workers, most.Load(), held, err)
		}
	}
}
