package rt

import "reflect"

// share notes that from now on a cell's code may run on several goroutines.
func (r *Runtime) share() { r.concurrent.Store(true) }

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
