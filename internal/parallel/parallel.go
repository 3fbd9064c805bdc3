// Package parallel runs loops on the one pool of workers that a context
// carries, and reports their progress.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

type poolKey struct{}

// A pool holds one token for each worker beyond the calling goroutine.
type pool chan struct{}

// WithWorkers returns a context whose loops, nested ones included, share the
// given number of workers. Without it, a loop uses GOMAXPROCS workers.
func WithWorkers(ctx context.Context, workers int) context.Context {
	return context.WithValue(ctx, poolKey{}, make(pool, max(workers, 1)-1))
}

// Workers returns how many bodies may run at once. It may size buffers, but
// must never change a result.
func Workers(ctx context.Context) int {
	if p, ok := ctx.Value(poolKey{}).(pool); ok {
		return cap(p) + 1
	}
	return runtime.GOMAXPROCS(0)
}

// For calls body for each index below n, on the caller and on any workers that
// are or become free. It starts no new index after a failure, and returns the
// error, or repeats the panic, of the lowest index that failed.
func For(ctx context.Context, n int, body func(ctx context.Context, i int) error) error {
	p, ok := ctx.Value(poolKey{}).(pool)
	if !ok {
		return For(WithWorkers(ctx, Workers(ctx)), n, body)
	}
	l := &loop{pool: p, n: n, body: body, failedAt: n}
	l.work(ctx)
	l.lend()
	l.helpers.Wait()
	if l.panicked != nil {
		panic(l.panicked)
	}
	return l.err
}

// Map is For with one result an index.
func Map[T any](ctx context.Context, n int, body func(ctx context.Context, i int) (T, error)) ([]T, error) {
	results := make([]T, n)
	err := For(ctx, n, func(ctx context.Context, i int) (err error) {
		results[i], err = body(ctx, i)
		return err
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

type loop struct {
	pool    pool
	n       int
	body    func(context.Context, int) error
	next    atomic.Int64
	failed  atomic.Bool
	helpers sync.WaitGroup

	mu       sync.Mutex
	active   int  // helpers at work
	lent     bool // the caller is only waiting, and has freed its place in the pool
	failedAt int
	err      error
	panicked any
}

func (l *loop) work(ctx context.Context) {
	for !l.failed.Load() {
		i := int(l.next.Add(1) - 1)
		if i >= l.n {
			return
		}
		if i+1 < l.n {
			l.recruit(ctx)
		}
		l.run(ctx, i)
	}
}

func (l *loop) recruit(ctx context.Context) {
	select {
	case l.pool <- struct{}{}:
		l.mu.Lock()
		l.active++
		l.mu.Unlock()
		l.helpers.Go(func() {
			defer l.leave()
			l.work(ctx)
		})
	default:
	}
}

// lend frees the caller's place while it waits, for loops nested in its helpers.
func (l *loop) lend() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lent = l.active > 0
	if l.lent {
		<-l.pool
	}
}

// leave frees a helper's place, except that the last hands it to a caller that lent its own.
func (l *loop) leave() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.active--
	if l.active > 0 || !l.lent {
		<-l.pool
	}
}

func (l *loop) run(ctx context.Context, i int) {
	var err error
	defer func() {
		panicked := recover()
		if err == nil && panicked == nil {
			return
		}
		l.failed.Store(true)
		l.mu.Lock()
		defer l.mu.Unlock()
		if i < l.failedAt {
			l.failedAt = i
			l.err, l.panicked = err, panicked
		}
	}()
	if err = ctx.Err(); err == nil {
		err = l.body(ctx, i)
	}
}
