package rt

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/cadxlab/cadxlab/internal/inputs"
)

// Fingerprint hashes all that a function value reaches, part by part.
//
// The struct tag "fingerprint" leaves a compiled field out. With "-" it is a cache
// or a record that no result depends on, and a parallel verb lets it change too.
// With "described", other fields say what a compiled closure there holds.
func Fingerprint(function any) (parts map[string]string, err error) {
	digests := map[string][]string{}
	w := &reach{seen: map[any]bool{}}
	w.code = func(f *Function, code *Code) {
		digest := code.Digest
		if code.outdated() != "" { // so that it is called, and fails
			digest = "outdated"
		}
		digests["function "+f.Name] = append(digests["function "+f.Name], digest)
	}
	w.variable = func(name string, v view) {
		h := hasher{reach: w, numbers: map[reference]int{}}
		h.all(v, math.MaxInt)
		if h.refused != "" && err == nil {
			err = fmt.Errorf("the variable %s holds %s, which cannot be hashed; "+
				"put what the trial needs in another variable before the sweep", name, h.refused)
		}
		digests["variable "+name] = append(digests["variable "+name], h.sum())
	}
	v := reflect.ValueOf(function)
	if v.Kind() != reflect.Func || closureOf(v) == nil {
		return nil, fmt.Errorf("%T is not a function written in a cell", function)
	}
	c := closureOf(v)
	w.visitFunction(c.function)
	for i, captured := range c.function.code.Load().Captures {
		w.variable(captured.Name, view{c.captured[i], captured.Type})
	}
	parts = map[string]string{}
	for name, list := range digests {
		slices.Sort(list)
		sum := sha256.Sum256(fmt.Append(nil, list))
		parts[name] = hex.EncodeToString(sum[:])
	}
	return parts, err
}

// A reference identifies a pointer, a map or a slice.
type reference struct {
	address unsafe.Pointer
	t       reflect.Type
	length  int
}

func referenceOf(v reflect.Value) reference {
	r := reference{address: v.UnsafePointer(), t: v.Type()}
	if v.Kind() == reflect.Slice {
		r.length = v.Len()
	}
	return r
}

// A hasher digests a value by content, the same in every process.
type hasher struct {
	*reach
	pending []byte
	queue   []view            // what references lead to; a queue, since a list may be millions long
	numbers map[reference]int // numbered as first met, so that cycles end
	inKey   bool              // it only orders a map's keys, and so does not enter maps
	refused string
}

// all hashes a value, and at most so many of the values that it leads to.
func (h *hasher) all(v view, most int) {
	for h.value(v); len(h.queue) > 0 && most > 0; most-- {
		v, h.queue = h.queue[0], h.queue[1:]
		h.referent(v)
	}
}

func (h *hasher) number(n uint64) {
	const flushAt = 1 << 16
	if h.pending = binary.LittleEndian.AppendUint64(h.pending, n); len(h.pending) > flushAt {
		sum := sha256.Sum256(h.pending)
		h.pending = append(h.pending[:0], sum[:]...)
	}
}

func (h *hasher) text(s string) {
	h.pending = append(h.pending, s...)
	h.number(uint64(len(s)))
}

func (h *hasher) sum() string {
	sum := sha256.Sum256(h.pending)
	return string(sum[:])
}

// value hashes what a value holds itself, and queues its references.
func (h *hasher) value(v view) {
	switch kind := v.Kind(); {
	case v.CanInt():
		h.number(uint64(v.Int()))
	case v.CanUint():
		h.number(v.Uint())
	case v.CanFloat():
		h.number(math.Float64bits(v.Float()))
	case kind == reflect.String:
		h.text(v.String())
	case isBasic(kind):
		h.text(fmt.Sprint(v.Convert(BasicType(kind))))
	case kind == reflect.Struct:
		h.structure(v)
	case kind == reflect.Array:
		h.elements(v)
	case v.IsZero():
		h.text("nil")
	case kind == reflect.Chan || kind == reflect.UnsafePointer:
		h.refused = "a " + v.typeName()
	case kind == reflect.Slice && isBasic(v.Type().Elem().Kind()):
		h.elements(v)
	case kind == reflect.Interface || kind == reflect.Func || h.firstTime(v):
		h.number(0)
		h.queue = append(h.queue, v)
	}
}

func (h *hasher) firstTime(v view) bool {
	key := referenceOf(v.Value)
	number, seen := h.numbers[key]
	if seen {
		h.number(uint64(number))
	} else {
		h.numbers[key] = len(h.numbers) + 1
	}
	return !seen
}

// referent hashes what a reference that is not nil leads to.
func (h *hasher) referent(v view) {
	switch kind := v.Kind(); {
	case v.isFunc():
		h.function(v)
	case kind == reflect.Interface:
		v = v.dynamic()
		h.text(v.typeName())
		h.visitMethods(v.t)
		h.value(v)
	case kind == reflect.Slice:
		h.elements(v)
	case kind == reflect.Map:
		h.entries(v)
	default:
		h.pointer(v)
	}
}

func (h *hasher) pointer(v view) {
	switch pointer := v.Interface().(type) {
	case *os.File:
		if pointer != os.Stdin && pointer != os.Stdout && pointer != os.Stderr {
			h.refused = "an open file"
		}
		h.text(pointer.Name())
	case *time.Location: // it fills its fields as it is used
		h.text(inputs.ZoneRules(pointer))
	default:
		h.value(v.element(v.Elem()))
	}
}

func (h *hasher) elements(v view) {
	h.number(uint64(v.Len()))
	for i := range v.Len() {
		h.value(v.element(v.Index(i)))
	}
}

func (h *hasher) structure(v view) {
	v.Value = addressable(v.Value)
	for i := range v.NumField() {
		value, field := v.field(i)
		tag := field.Tag.Get("fingerprint")
		if v.t != nil || tag == "" || tag == "described" && closureOf(value.Value) != nil {
			h.value(value)
		}
	}
}

func (h *hasher) entries(m view) {
	// Keys that agree this far stay in the map's own order, which may cost a reuse but allows no wrong one.
	const keyReferences = 64
	h.number(uint64(m.Len()))
	if h.inKey {
		return
	}
	type ordered struct {
		mapEntry
		order []byte
	}
	var entries []ordered
	for key, element := range m.Seq2() {
		inner := hasher{reach: h.reach, numbers: map[reference]int{}, inKey: true}
		inner.all(m.key(key), keyReferences)
		entries = append(entries, ordered{mapEntry{m.key(key), m.element(element)}, inner.pending})
	}
	slices.SortFunc(entries, func(a, b ordered) int { return bytes.Compare(a.order, b.order) })
	for _, e := range entries {
		h.value(e.key)
		h.value(e.element)
	}
}

// compiledClosure matches the names of compiled functions that may hold state.
var compiledClosure = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.func\d|-fm$|^reflect\.`) })

func (h *hasher) function(v view) {
	c := closureOf(v.Value)
	if c == nil {
		name := runtime.FuncForPC(v.Pointer()).Name()
		if compiledClosure().MatchString(name) {
			h.refused = "a compiled function with hidden state"
		}
		h.text(name)
		return
	}
	code := c.function.code.Load()
	h.text(c.function.Name + code.Digest)
	if v.Kind() != reflect.Func || h.firstTime(view{reflect.ValueOf(c), nil}) {
		for i, captured := range code.Captures {
			h.value(view{c.captured[i], captured.Type})
		}
	}
	h.visitFunction(c.function)
}
