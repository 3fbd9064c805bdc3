package rt

import (
	"fmt"
	"go/token"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// MemoryLimit is the most that cells may hold, in bytes: GOMEMLIMIT, or else two
// thirds of what the machine or container has. Go cannot recover from running
// out of memory, so a cell is stopped first.
var MemoryLimit = sync.OnceValue(func() uint64 {
	limit := uint64(debug.SetMemoryLimit(-1))
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if available, err := provider(); err == nil {
			limit = min(limit, available/3*2)
		}
	}
	return limit
})

func memoryInUse() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}

// fits reports whether there is room for more bytes, once garbage is collected.
func fits(more float64) bool {
	room := func() bool { return float64(memoryInUse())+more <= float64(MemoryLimit()) }
	if room() {
		return true
	}
	runtime.GC()
	return room()
}

func checkMemory() *Panic {
	if fits(0) {
		return nil
	}
	return &Panic{Message: fmt.Sprintf("out of memory: the session holds more than its limit of %.1f GB", float64(MemoryLimit())/1e9), fatal: true}
}

// reserve refuses an allocation that would end the process.
func reserve(count int, size uintptr, pos token.Pos) {
	const small = 16 << 20
	if bytes := float64(count) * float64(size); bytes > small && !fits(bytes) {
		panic(runtimeFailure(pos, "out of memory: cannot allocate %.1f GB within the session's limit of %.1f GB", bytes/1e9, float64(MemoryLimit())/1e9))
	}
}
