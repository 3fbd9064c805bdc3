// Package memory refuses work that would run the process out of memory, from
// which Go cannot recover.
package memory

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

var limit = sync.OnceValue(func() uint64 {
	least := uint64(debug.SetMemoryLimit(-1))
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if available, err := provider(); err == nil {
			least = min(least, available/3*2)
		}
	}
	return least
})

// Limit is the most that the process may hold, in bytes: GOMEMLIMIT, or two
// thirds of what the machine or container has if that is less.
func Limit() float64 { return float64(limit()) }

// Held is how many bytes the process holds, with garbage that is not yet collected.
func Held() float64 {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/stacks:bytes"},
	}
	metrics.Read(samples)
	return float64(samples[0].Value.Uint64() + samples[1].Value.Uint64())
}

// Exceeded reports whether the process holds more than the limit, once garbage is collected.
func Exceeded() bool { return !fits(0) }

func fits(more float64) bool {
	for range 2 { // what a sync.Pool holds outlasts one collection
		if Held()+more > Limit() && more <= Limit() {
			runtime.GC()
		}
	}
	return Held()+more <= Limit()
}

// Reserve fails unless there is room for this many more bytes. It is cheap for small amounts.
func Reserve(bytes float64) error {
	const small = 16 << 20
	if bytes > small && !fits(bytes) {
		return fmt.Errorf("out of memory: cannot allocate %.1f GB within the limit of %.1f GB", bytes/1e9, Limit()/1e9)
	}
	return nil
}

// Ballast is for a program to keep alive. It is never touched, so it takes no memory, but it spaces
// out collections. A small heap is otherwise collected so often that workers wait for each other.
func Ballast() []byte { return make([]byte, 32<<20) }
