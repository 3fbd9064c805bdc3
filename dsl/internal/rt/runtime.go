// Package rt is the run time of lowered cells: what yaegi and the register machine
// leave to Go, such as interfaces, closures, defer, goroutines and channels.
package rt

import (
	"go/token"
	"io"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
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

	mu      sync.Mutex
	retired []*Variable // see FreeRetired

	allowance float64  // see outOfMemory
	shapes    sync.Map // of *memoryShape, by reflect.Type
	funcTypes sync.Map // of *funcType, by reflect.Type
	keyOrders sync.Map // of []string, by a weak pointer to a map

	frames     sync.Map // of *frame, by the number in a depth word
	lastFrame  atomic.Uint32
	entries    atomic.Int64 // calls from compiled code into cells that are under way
	concurrent atomic.Bool  // see share
	mapLocks   [61]sync.Mutex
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
