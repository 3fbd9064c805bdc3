package rt

import (
	"maps"
	"math/rand"
	randv2 "math/rand/v2"
	"reflect"
	"strings"
	"sync"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
)

// A generator stands in for the global one of math/rand, which no seed can set.
// It starts from the seed 1, so that a script repeats from run to run.
type generator struct {
	runtime *Runtime `fingerprint:"-"`

	mu     sync.Mutex
	source rand.Source64 // nil until the first draw
}

// lock refuses a parallel function, whose draws would depend on the order of the calls.
func (g *generator) lock() *sync.Mutex {
	if g.runtime.inParallel() {
		panic(refusal("this function is passed to a verb, which runs it in parallel and may skip it on resume, " +
			"so it cannot use the global random generator; make one inside it, " +
			"as in rng := rand.New(rand.NewSource(int64(t.Seed))), then call rng.Float64() or rng.NormFloat64(), " +
			"or give a distribution Src: rng (with math/rand/v2, use rand.New(rand.NewPCG(uint64(t.Seed), 0))); " +
			"outside a sweep, put any fixed number in place of t.Seed"))
	}
	g.mu.Lock()
	if g.source == nil {
		g.source = rand.NewSource(1).(rand.Source64)
	}
	return &g.mu
}

func (g *generator) Seed(seed int64) {
	defer g.lock().Unlock()
	g.source.Seed(seed)
}

func (g *generator) Int63() int64 {
	defer g.lock().Unlock()
	return g.source.Int63()
}

func (g *generator) Uint64() uint64 {
	defer g.lock().Unlock()
	return g.source.Uint64()
}

// ResetRandom makes the global generator start again.
func (r *Runtime) ResetRandom() {
	r.random.mu.Lock()
	defer r.random.mu.Unlock()
	r.random.source = nil
}

// drawing replaces the global functions of both versions of math/rand, each with
// the method of its name.
func (r *Runtime) drawing(replace map[string]any) {
	first, second := rand.New(&r.random), randv2.New(&r.random)
	for path, methods := range map[string]any{"math/rand": first, "math/rand/v2": second} {
		for method, function := range reflect.ValueOf(methods).Methods() {
			replace[path+"."+method.Name] = function.Interface()
		}
	}
	// Loops call these most, and a method that reflection made is slow to call.
	maps.Copy(replace, map[string]any{
		"math/rand.Float64": first.Float64, "math/rand/v2.Float64": second.Float64,
		"math/rand.NormFloat64": first.NormFloat64, "math/rand/v2.NormFloat64": second.NormFloat64,
		"math/rand.ExpFloat64": first.ExpFloat64, "math/rand/v2.ExpFloat64": second.ExpFloat64,
		"math/rand.Intn": first.Intn, "math/rand/v2.IntN": second.IntN,
	})
	// These two methods keep bytes between calls, without a lock.
	replace["math/rand.Seed"] = r.random.Seed
	replace["math/rand.Read"] = func(bytes []byte) (int, error) { return rand.New(&r.random).Read(bytes) }
}

// withGenerator gives the Rand method of one of gonum's distributions the
// session's generator, where the distribution has no source of its own.
func (r *Runtime) withGenerator(f host.Func) host.Func {
	if !strings.Contains(f.Name, "distuv.") || !strings.HasSuffix(f.Name, ").Rand") {
		return f
	}
	method := f.Value
	f.Value = reflect.MakeFunc(method.Type(), func(in []reflect.Value) []reflect.Value {
		distribution := clone(reflect.Indirect(in[0]))
		for i := range distribution.NumField() {
			source := openField(distribution, i)
			if source.Type() == reflect.TypeFor[randv2.Source]() && source.IsNil() {
				source.Set(reflect.ValueOf(&r.random))
			}
		}
		if in[0].Kind() == reflect.Pointer {
			distribution = distribution.Addr()
		}
		return method.Call([]reflect.Value{distribution})
	})
	return f
}
