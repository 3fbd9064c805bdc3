// Package rt is the run time of lowered cells: everything that yaegi is not
// trusted with, such as interfaces, closures, defer, goroutines and channels.
package rt

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"io"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/internal/memory"
)

const (
	// stopGrace is how long a stopped cell may take to unwind before it is abandoned.
	stopGrace = 120 * time.Millisecond
	// heldGrace replaces it while a verb is saving its work.
	heldGrace = 5 * time.Second
	// memoryCheckEvery is short enough that a loop cannot outgrow the margin between checks.
	memoryCheckEvery = 50 * time.Millisecond
)

// An Op is a host helper, in the form that reflect.MakeFunc takes.
type Op = func(in []reflect.Value) []reflect.Value

// Config connects a Runtime to its session.
type Config struct {
	host.Conventions
	Adapters       []Adapter
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Signatures returns a compiled type's methods, in the form of Method.Signature.
	Signatures func(reflect.Type) map[string]string
	// FieldHelp returns the comment on a compiled struct's field, or "".
	FieldHelp func(owner reflect.Type, field string) string
	// CellAt returns the name of the cell that holds a position.
	CellAt func(token.Pos) string
	// Orphaned reports the failure of a goroutine that has outlived its cell.
	Orphaned func(*Panic)
}

// A Runtime serves all the cells of one session.
type Runtime struct {
	Config
	life      atomic.Pointer[life]
	cell      atomic.Pointer[cell]
	overrides func() map[string]any
	readings  func() map[string]reading
	random    generator

	mu       sync.Mutex
	switches []Switches
	retired  []*Variable // see FreeRetired

	allowance float64  // see outOfMemory
	shapes    sync.Map // of *memoryShape, by reflect.Type
	keyOrders sync.Map // of []string, by a weak pointer to a map

	frames     sync.Map // of *frame, by the number in a depth word
	lastFrame  atomic.Uint32
	entries    atomic.Int64 // calls from compiled code into cells that are under way
	concurrent atomic.Bool  // see share
	mapLocks   [61]sync.Mutex
}

// Switches point at the interpreted globals that one cell's code polls.
type Switches struct {
	Running *bool // tested on every loop
	Alone   *bool // nothing runs in parallel, so maps need no lock
	Limit   *int  // compared with the depth word on entry to a function
}

// A life lasts until the next interrupt, which ends every goroutine of it.
type life struct {
	ctx        context.Context
	stop       context.CancelCauseFunc
	goroutines atomic.Int64
	spawned    atomic.Int64          // those of them that are not a cell's main one
	watch      atomic.Pointer[watch] // of the outermost verb that is calling a cell's function
	holds      atomic.Int64
}

// A cell is the latest call of Run.
type cell struct {
	values   context.Context
	finished atomic.Bool
}

// New returns a Runtime.
func New(config Config) *Runtime {
	r := &Runtime{Config: config}
	r.overrides = sync.OnceValue(r.replacements)
	r.readings = sync.OnceValue(readings)
	r.random.runtime = r
	r.renew()
	return r
}

// Control hands over a new cell's switches.
func (r *Runtime) Control(s Switches) {
	r.mu.Lock()
	defer r.mu.Unlock()
	*s.Running, *s.Limit, *s.Alone = true, segmentLimit, !r.concurrent.Load()
	r.switches = append(r.switches, s)
}

// throwSwitches races with the code that polls them, by design: yaegi has no
// atomic loads, and either value of a word is a valid one to read.
//
//go:norace
func (r *Runtime) throwSwitches(running bool, limit int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range r.switches {
		*s.Running, *s.Limit = running, limit
	}
}

// share notes that from now on a cell's code may run on several goroutines.
func (r *Runtime) share() {
	if r.concurrent.Load() {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range r.switches {
		*s.Alone = false
	}
	r.concurrent.Store(true)
}

func (r *Runtime) renew() {
	l := new(life)
	l.ctx, l.stop = context.WithCancelCause(context.Background())
	r.life.Store(l)
	r.throwSwitches(true, segmentLimit)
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

// Hold makes an interrupt wait longer for the running cell, until release is called.
func (r *Runtime) Hold() (release func()) {
	l := r.life.Load()
	l.holds.Add(1)
	return func() { l.holds.Add(-1) }
}

// unwind ends a stopped life. A goroutine that is stuck in compiled code is
// left behind, and ends when that code returns.
func (r *Runtime) unwind(l *life, done <-chan *Panic) *Panic {
	r.throwSwitches(false, -1)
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

// Poll is what a loop calls when it finds the Running switch off.
func (r *Runtime) Poll(pos token.Pos) Op {
	return func([]reflect.Value) []reflect.Value {
		r.life.Load().check(pos)
		return nil
	}
}

func (r *Runtime) start(l *life, body func(), ended func(*Panic)) {
	l.goroutines.Add(1)
	go func() {
		defer l.goroutines.Add(-1)
		p := catch(body)
		r.explain(p)
		ended(p)
	}()
}

// spawn starts a goroutine of a cell. Its panic fails that cell, if it still runs.
func (r *Runtime) spawn(body func()) { r.spawnThen(body, func() {}) }

// spawnThen calls last when the goroutine ends, after any failure has been dealt with.
func (r *Runtime) spawnThen(body, last func()) {
	l, starter := r.life.Load(), r.cell.Load()
	r.share()
	l.spawned.Add(1)
	r.start(l, body, func(p *Panic) {
		defer last()
		l.spawned.Add(-1)
		switch {
		case p == nil || l.ctx.Err() != nil:
		case starter.finished.Load():
			r.Orphaned(p)
		default:
			l.stop(p)
		}
	})
}

// Go starts a goroutine. Its Op takes what call takes.
func (r *Runtime) Go(call Op) Op {
	return func(in []reflect.Value) []reflect.Value {
		in[0] = reflect.ValueOf(0)
		r.spawn(func() { call(in) })
		return nil
	}
}

// explain fills in the message of a panic whose value is the cell's own.
func (r *Runtime) explain(p *Panic) {
	if p == nil || p.Message != "" {
		return
	}
	p.Message = "panic" // stands if printing the value fails too
	_ = catch(func() { p.Message = fmt.Sprint("panic: ", r.printable(p.Value)) })
}
