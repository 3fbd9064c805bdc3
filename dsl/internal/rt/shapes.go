package rt

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A memoryShape says which bytes of a type are state that a snapshot compares,
// and where the type refers to further state.
type memoryShape struct {
	size  uintptr
	spans []span
	links []link
}

type span struct{ offset, size uintptr }

// A link is a pointer, slice, map, interface, function or channel, or a value
// that must be asked for its state.
type link struct {
	offset uintptr
	t      reflect.Type
}

// solid reports whether all the type's bytes are compared.
func (s *memoryShape) solid() bool { return len(s.spans) == 1 && s.spans[0].size == s.size }

func (r *Runtime) shapeOf(t reflect.Type) *memoryShape {
	if known, ok := r.shapes.Load(t); ok {
		return known.(*memoryShape)
	}
	shape := &memoryShape{size: t.Size()}
	switch {
	case t == reflect.TypeFor[sync.Map]() || t == reflect.TypeFor[os.File]():
		shape.links = []link{{0, t}}
	case isStateless(t):
	case t.Kind() == reflect.Struct:
		r.addFields(shape, t)
	case t.Kind() == reflect.Array:
		element := r.shapeOf(t.Elem())
		if element.solid() && element.links == nil {
			shape.spans = []span{{0, t.Size()}}
			break
		}
		for i := range uintptr(t.Len()) {
			shape.add(element, i*element.size)
		}
	default:
		shape.spans = []span{{0, t.Size()}}
		if !isBasic(t.Kind()) && t.Kind() != reflect.UnsafePointer {
			shape.links = []link{{0, t}}
		}
	}
	r.shapes.Store(t, shape)
	return shape
}

func (r *Runtime) addFields(shape *memoryShape, t reflect.Type) {
	fields := slices.Collect(t.Fields())
	// An engine value with a lock fills its own caches, and no cell can reach into them.
	locked := r.Plain != "" && strings.HasPrefix(t.PkgPath(), r.Plain) &&
		slices.ContainsFunc(fields, func(f reflect.StructField) bool { return f.Type.PkgPath() == "sync" })
	whole := true
	for _, f := range fields {
		switch {
		case f.Tag.Get("fingerprint") == "-" || locked && !f.IsExported():
			whole = false
		case isAtomicPointer(t) && f.Type.Kind() == reflect.UnsafePointer:
			shape.add(r.shapeOf(fields[0].Type.Elem()), f.Offset) // its first field is a [0]*T
		default:
			part := r.shapeOf(f.Type)
			shape.add(part, f.Offset)
			whole = whole && (part.solid() || part.size == 0)
		}
	}
	if whole { // padding does not change, and one span is quicker
		shape.spans = []span{{0, shape.size}}
	}
}

func (s *memoryShape) add(part *memoryShape, offset uintptr) {
	for _, next := range part.spans {
		next.offset += offset
		if last := len(s.spans) - 1; last >= 0 && s.spans[last].offset+s.spans[last].size == next.offset {
			s.spans[last].size += next.size
		} else {
			s.spans = append(s.spans, next)
		}
	}
	for _, l := range part.links {
		s.links = append(s.links, link{l.offset + offset, l.t})
	}
}

func isAtomicPointer(t reflect.Type) bool {
	return t.PkgPath() == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer[")
}

// isStateless reports whether a compiled type changes its bytes, as a lock or a
// cache does, without any change to what its methods return.
func isStateless(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	switch t.PkgPath() {
	case "context", "internal/abi":
		return true
	case reflect.TypeFor[Type]().PkgPath():
		return t == reflect.TypeFor[Type]() || t == reflect.TypeFor[Runtime]()
	}
	return slices.Contains([]string{
		"sync.Mutex", "sync.RWMutex", "sync.Pool", "sync.WaitGroup", "sync.Cond",
		"time.Location", "strings.Replacer", "reflect.rtype", "os.root", "font.Cache", "sfnt.Font",
	}, t.String())
}
