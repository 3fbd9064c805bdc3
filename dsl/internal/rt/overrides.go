package rt

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"go/token"
	"io"
	"os"
	"reflect"
	"runtime"
	"sort"
	"strings"
	"sync"
	"time"
)

// replacements are the compiled functions that cells get in another form, by
// host.Func's Name: those that print, block, end the process or use reflection.
func (r *Runtime) replacements() map[string]any {
	replace := map[string]any{
		"os.Exit": func(status int) {
			panic(&Panic{Message: fmt.Sprintf("os.Exit(%d) ended the cell", status), Success: status == 0, fatal: true})
		},
		"(*os.File).Write":       func(f *os.File, b []byte) (int, error) { return r.writer(f).Write(b) },
		"(*os.File).WriteString": func(f *os.File, s string) (int, error) { return io.WriteString(r.writer(f), s) },
		"(*os.File).ReadFrom":    func(f *os.File, from io.Reader) (int64, error) { return io.Copy(r.writer(f), from) },
		"(*os.File).Read":        func(f *os.File, b []byte) (int, error) { return r.reader(f).Read(b) },
		"(*os.File).WriteTo":     func(f *os.File, to io.Writer) (int64, error) { return io.Copy(to, r.reader(f)) },
		"(*os.File).Close": func(f *os.File) error {
			if f == os.Stdin || f == os.Stdout || f == os.Stderr {
				return nil
			}
			return f.Close()
		},

		"strings.Repeat": func(s string, count int) string {
			reserve(count, uintptr(len(s)), token.NoPos)
			return strings.Repeat(s, count)
		},
		"bytes.Repeat": func(b []byte, count int) []byte {
			reserve(count, uintptr(len(b)), token.NoPos)
			return bytes.Repeat(b, count)
		},

		"reflect.TypeOf": func(value any) reflect.Type {
			v := viewOf(value)
			return reflectType(v.t, reflect.TypeOf(value))
		},
		"reflect.DeepEqual": func(a, b any) bool { return deepEqual(viewOf(a), viewOf(b)) },
		"errors.Is":         errorsIs,
		"errors.As":         r.errorsAs,
		"errors.Unwrap":     func(err error) error { _, inner := unwrap(err); return inner },
	}
	// These only move or count the elements, so the stored form serves.
	for name, function := range map[string]any{
		"sort.Slice": sortSlice, "sort.SliceStable": sortSliceStable, "sort.SliceIsSorted": sort.SliceIsSorted,
		"encoding/binary.Read":   binary.Read,
		"encoding/binary.Write":  binary.Write,
		"encoding/binary.Size":   binary.Size,
		"encoding/binary.Append": binary.Append,
		"encoding/binary.Encode": binary.Encode,
		"encoding/binary.Decode": binary.Decode,
	} {
		replace[name] = unboxing(reflect.ValueOf(function))
	}
	r.recording(replace)
	r.drawing(replace)
	r.printing(replace)
	r.scanning(replace)
	r.waiting(replace)
	r.encoding(replace)
	return replace
}

func unboxing(function reflect.Value) any {
	return reflect.MakeFunc(function.Type(), func(in []reflect.Value) []reflect.Value {
		for i, arg := range in {
			if box, ok := arg.Interface().(Box); ok {
				in[i] = reflect.ValueOf(box.value)
			}
		}
		return function.Call(in)
	}).Interface()
}

// withContext supplies a function's first argument.
func (r *Runtime) withContext(function reflect.Value) any {
	shape := r.PlainShape(function.Type(), false)
	shape.Error = false
	t := reflect.FuncOf(shape.Params(function.Type()), shape.Results(function.Type()), false)
	return reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value {
		return function.Call(append([]reflect.Value{contextValue(r.Context())}, in...))
	}).Interface()
}

// waiting replaces the functions that block or start goroutines. Those that
// return early on an interrupt rely on callHost to end the goroutine.
func (r *Runtime) waiting(replace map[string]any) {
	sleep := func(ctx context.Context, d time.Duration) bool {
		timer := time.NewTimer(d)
		defer timer.Stop()
		select {
		case <-timer.C:
		case <-ctx.Done():
		}
		return ctx.Err() == nil
	}
	// A goroutine left behind in a real Lock would later take the lock and keep it.
	acquire := func(try func() bool) {
		const spins, longest = 50, time.Millisecond
		ctx := r.life.Load().ctx
		for attempt := 0; !try(); attempt++ {
			if attempt < spins {
				runtime.Gosched()
			} else if !sleep(ctx, min(time.Duration(attempt)*time.Microsecond, longest)) {
				return
			}
		}
	}
	later := func(f func()) func() {
		l := r.life.Load()
		r.share()
		return func() {
			if l.ctx.Err() == nil {
				r.spawn(f)
			}
		}
	}
	replace["time.Sleep"] = func(d time.Duration) { sleep(r.life.Load().ctx, d) }
	replace["time.AfterFunc"] = func(d time.Duration, f func()) *time.Timer { return time.AfterFunc(d, later(f)) }
	replace["context.AfterFunc"] = func(ctx context.Context, f func()) func() bool {
		return context.AfterFunc(ctx, later(f))
	}
	replace["(*sync.WaitGroup).Go"] = func(group *sync.WaitGroup, f func()) {
		group.Add(1)
		r.spawnThen(f, group.Done)
	}
	replace["(*sync.Mutex).Lock"] = func(mu *sync.Mutex) { acquire(mu.TryLock) }
	replace["(*sync.RWMutex).Lock"] = func(mu *sync.RWMutex) { acquire(mu.TryLock) }
	replace["(*sync.RWMutex).RLock"] = func(mu *sync.RWMutex) { acquire(mu.TryRLock) }
	replace["(*sync.Mutex).Unlock"] = func(mu *sync.Mutex) { mustHold(mu).Unlock() }
	replace["(*sync.RWMutex).Unlock"] = func(mu *sync.RWMutex) { mustHold(mu).Unlock() }
	replace["(*sync.RWMutex).RUnlock"] = func(mu *sync.RWMutex) { mustHold(mu.RLocker()).Unlock() }
	replace["(*sync.rlocker).Unlock"] = func(mu sync.Locker) { mustHold(mu).Unlock() }
	replace["(*sync.Cond).Wait"] = func(c *sync.Cond) {
		mustHold(c.L)
		c.Wait()
	}
}

// mustHold fails the cell unless a lock is held, since unlocking it would end the process.
func mustHold(lock sync.Locker) sync.Locker {
	rwMutex := reflect.TypeFor[*sync.RWMutex]()
	switch mu := lock.(type) {
	case *sync.Mutex:
		if mu.TryLock() {
			mu.Unlock()
			panic(refusal("sync: unlock of unlocked mutex"))
		}
	case *sync.RWMutex:
		if mu.TryRLock() {
			mu.RUnlock()
			panic(refusal("sync: unlock of unlocked RWMutex"))
		}
	default:
		if v := reflect.ValueOf(lock); v.IsValid() && v.CanConvert(rwMutex) { // what RLocker returns
			if mu := v.Convert(rwMutex).Interface().(*sync.RWMutex); mu.TryLock() {
				mu.Unlock()
				panic(refusal("sync: unlock of unlocked RWMutex"))
			}
		}
	}
	return lock
}
