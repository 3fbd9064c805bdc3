package rt

import (
	"context"
	"errors"
	"go/token"
	"reflect"
	"sync/atomic"
	"time"
)

const (
	// stopGrace is how long a stopped cell may take to unwind before it is abandoned.
	stopGrace = 120 * time.Millisecond
	// heldGrace replaces it while a verb is saving its work.
	heldGrace = 5 * time.Second
)

// A life lasts until the next interrupt, which ends every goroutine of it.
type life struct {
	ctx        context.Context
	cancel     context.CancelCauseFunc
	stopped    atomic.Bool // ctx is cancelled; this is cheap enough for every turn of a loop
	goroutines atomic.Int64
	spawned    atomic.Int64          // those of them that are not a cell's main one
	watch      atomic.Pointer[watch] // of the outermost verb that is calling a cell's function
	holds      atomic.Int64
}

func (r *Runtime) renew() {
	l := new(life)
	l.ctx, l.cancel = context.WithCancelCause(context.Background())
	r.life.Store(l)
}

func (l *life) stop(cause *Panic) {
	l.cancel(cause)
	l.stopped.Store(true)
}

func (l *life) failure(pos token.Pos) *Panic {
	cause, _ := errors.AsType[*Panic](context.Cause(l.ctx))
	p := *cause
	p.fatal = true
	return p.at(pos)
}

// check ends the calling goroutine if its life has been stopped.
func (l *life) check(pos token.Pos) {
	if l.ctx.Err() != nil {
		panic(l.failure(pos))
	}
}

// Poll is what a loop calls on each turn, when yaegi runs it.
func (r *Runtime) Poll(pos token.Pos) Op {
	return func([]reflect.Value) []reflect.Value {
		r.life.Load().check(pos)
		return nil
	}
}

// Hold makes an interrupt wait longer for the running cell, until release is called.
func (r *Runtime) Hold() (release func()) {
	l := r.life.Load()
	l.holds.Add(1)
	return func() { l.holds.Add(-1) }
}

// unwind ends a stopped life. A goroutine that is stuck in compiled code is
// left behind, and ends when that code returns.
func (r *Runtime) unwind(l *life, done <-chan *Panic) *Panic {
	for start := time.Now(); l.goroutines.Load() > 0; {
		if waited := time.Since(start); waited > heldGrace || waited > stopGrace && l.holds.Load() == 0 {
			break
		}
		time.Sleep(200 * time.Microsecond)
	}
	r.renew()
	cause := l.failure(token.NoPos)
	select {
	case p := <-done:
		if p != nil && !cause.Pos.IsValid() {
			cause.Pos = p.Pos
		}
	default:
	}
	return cause
}
