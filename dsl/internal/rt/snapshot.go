package rt

import (
	"hash/maphash"
	"io"
	"os"
	"reflect"
	"sync"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// A snapshot is a checksum of each piece of memory that a closure can reach.
// Pointers count among the bytes, so that comparing needs no second walk: while
// none has changed, the closure reaches the same pieces.
type snapshot struct {
	runtime  *Runtime
	blocks   []block
	probes   []probe
	channels map[unsafe.Pointer]string // the variable that leads to each
	covered  map[extent]uintptr        // the lowest address taken so far
}

// A block is a run of values of one type.
type block struct {
	start    unsafe.Pointer
	count    int
	shape    *memoryShape
	sum      uint64
	variable string
}

// A probe is state that is not plain memory, such as a map's entries.
type probe struct {
	read     func() uint64
	sum      uint64
	variable string
}

// An extent identifies a block by its end, which all slices of an array share.
type extent struct {
	end uintptr
	t   reflect.Type
}

// changed returns a variable through which some state has changed, or "".
func (s *snapshot) changed() string {
	for i := range s.blocks {
		if b := &s.blocks[i]; b.shape.checksum(b.start, b.count) != b.sum {
			return b.variable
		}
	}
	for _, p := range s.probes {
		if p.read() != p.sum {
			return p.variable
		}
	}
	return ""
}

func (s *memoryShape) checksum(start unsafe.Pointer, count int) (sum uint64) {
	if s.solid() {
		return xxhash.Sum64(unsafe.Slice((*byte)(start), uintptr(count)*s.size))
	}
	for i := range uintptr(count) {
		for _, part := range s.spans {
			sum = mix(sum, xxhash.Sum64(unsafe.Slice((*byte)(unsafe.Add(start, i*s.size+part.offset)), part.size)))
		}
	}
	return sum
}

// mix combines two checksums in order.
func mix(a, b uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	a = a*odd + b
	return a ^ a>>29
}

// A survey is the walk that takes a snapshot.
type survey struct {
	*snapshot
	reach
	outer    *snapshot // of an enclosing verb, whose memory need not be taken again; may be nil
	queue    []block   // whose links are still to be followed; a queue, since a list may be millions long
	variable string    // the one that led to the block in hand
}

func (r *Runtime) takeSnapshot(c *Closure, outer *snapshot) *snapshot {
	s := &survey{outer: outer}
	s.snapshot = &snapshot{runtime: r, channels: map[unsafe.Pointer]string{}, covered: map[extent]uintptr{}}
	s.reach = reach{seen: map[any]bool{}, code: func(*Function, *Code) {}}
	s.reach.variable = func(name string, v view) { s.addBlock(name, v.Addr().UnsafePointer(), 1, v.Type()) }
	s.addClosure(c)
	for ; len(s.queue) > 0; s.queue = s.queue[1:] {
		b := s.queue[0]
		s.variable = b.variable
		for i := range uintptr(b.count) {
			for _, l := range b.shape.links {
				s.follow(reflect.NewAt(l.t, unsafe.Add(b.start, i*b.shape.size+l.offset)).Elem())
			}
		}
	}
	return s.snapshot
}

func (s *survey) addClosure(c *Closure) {
	if !s.first(c) {
		return
	}
	s.visitFunction(c.function)
	for i, captured := range c.function.code.Load().Captures {
		name := captured.Name
		if s.variable != "" { // the user knows the closure by the variable that holds it
			name = s.variable
		}
		s.addCopy(name, c.captured[i])
	}
}

// claim returns how many bytes, from start on, no snapshot has taken yet, and takes them.
func (s *survey) claim(start unsafe.Pointer, size uintptr, t reflect.Type) uintptr {
	from := uintptr(start)
	key := extent{from + size, t}
	until, taken := s.covered[key]
	if !taken && s.outer != nil {
		until, taken = s.outer.covered[key]
	}
	if !taken {
		until = key.end
	}
	if from >= until {
		return 0
	}
	s.covered[key] = from
	return until - from
}

func (s *survey) addBlock(variable string, start unsafe.Pointer, count int, t reflect.Type) {
	shape := s.runtime.shapeOf(t)
	if count == 0 || shape.size == 0 {
		return
	}
	count = int(s.claim(start, uintptr(count)*shape.size, t) / shape.size)
	if count == 0 {
		return
	}
	b := block{start, count, shape, shape.checksum(start, count), variable}
	s.blocks = append(s.blocks, b)
	if shape.links != nil {
		s.queue = append(s.queue, b)
	}
}

// addCopy follows the links of a value that cannot itself be changed.
func (s *survey) addCopy(variable string, v reflect.Value) {
	if shape := s.runtime.shapeOf(v.Type()); shape.links != nil {
		start := clone(v).Addr().UnsafePointer()
		s.queue = append(s.queue, block{start: start, count: 1, shape: shape, variable: variable})
	}
}

func (s *survey) addProbe(read func() uint64) {
	s.probes = append(s.probes, probe{read, read(), s.variable})
}

func (s *survey) follow(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		s.addOpaque(v.Addr().Interface())
	case v.IsNil():
	case view{v, nil}.isFunc():
		if c := closureOf(v); c != nil {
			s.addClosure(c)
		}
	case kind == reflect.Pointer:
		s.addBlock(s.variable, v.UnsafePointer(), 1, v.Type().Elem())
	case kind == reflect.Slice:
		s.addBlock(s.variable, v.UnsafePointer(), v.Cap(), v.Type().Elem())
	case kind == reflect.Interface:
		held := viewOf(v.Interface())
		s.visitMethods(held.t)
		s.addCopy(s.variable, held.Value)
	case kind == reflect.Chan:
		s.channels[v.UnsafePointer()] = s.variable
	case s.claim(v.UnsafePointer(), 1, v.Type()) > 0:
		s.addMap(clone(v))
	}
}

func (s *survey) addMap(m reflect.Value) {
	r := s.runtime
	keys, elements := r.shapeOf(m.Type().Key()), r.shapeOf(m.Type().Elem())
	s.addProbe(func() (sum uint64) {
		defer r.lock(m).Unlock()
		key, element := reflect.New(m.Type().Key()), reflect.New(m.Type().Elem())
		for entries := m.MapRange(); entries.Next(); {
			key.Elem().SetIterKey(entries)
			element.Elem().SetIterValue(entries)
			sum += mix(keys.checksum(key.UnsafePointer(), 1), 1+elements.checksum(element.UnsafePointer(), 1))
		}
		return sum
	})
	if keys.links == nil && elements.links == nil {
		return
	}
	for _, e := range r.entriesOf(view{m, nil}) {
		s.addCopy(s.variable, e.key.Value)
		s.addCopy(s.variable, e.element.Value)
	}
}

// addOpaque takes the state of a value that only its methods can tell.
func (s *survey) addOpaque(pointer any) {
	switch value := pointer.(type) {
	case *os.File:
		if value == os.Stdout || value == os.Stderr || *value == (os.File{}) {
			return
		}
		s.addProbe(func() uint64 {
			offset, _ := value.Seek(0, io.SeekCurrent) // 0 if it has none
			return uint64(offset)
		})
	case *sync.Map:
		seed := maphash.MakeSeed()
		elements := s.runtime.shapeOf(reflect.TypeFor[any]())
		s.addProbe(func() (sum uint64) {
			for key, element := range value.Range {
				sum += mix(maphash.Comparable(seed, key), elements.checksum(unsafe.Pointer(&element), 1))
			}
			return sum
		})
		for key, element := range value.Range {
			s.addCopy(s.variable, reflect.ValueOf([2]any{key, element}))
		}
	}
}
