package rt

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"unsafe"
)

// A reach walks all that a function value can use: the functions that it calls,
// the variables that they name, and the functions held in those.
type reach struct {
	seen     map[any]bool
	code     func(f *Function, code *Code)
	closure  func(code *Code)
	variable func(name string, v view)
}

func (w *reach) first(key any) bool {
	seen := w.seen[key]
	w.seen[key] = true
	return !seen
}

func (w *reach) visitClosure(c *Closure) {
	if !w.first(c) {
		return
	}
	code := c.function.code.Load()
	w.closure(code)
	w.visitFunction(c.function)
	for i, captured := range code.Captures {
		w.variable(captured.Name, view{c.captured[i], captured.Type})
	}
}

func (w *reach) visitFunction(f *Function) {
	if !w.first(f) {
		return
	}
	code := f.code.Load()
	w.code(f, code)
	for _, callee := range code.Callees {
		w.visitFunction(callee)
	}
	for _, t := range code.Types {
		w.visitMethods(t)
	}
	for _, v := range code.Variables {
		if w.first(v) {
			w.variable(v.Name, view{v.Pointer.Elem(), v.Type})
		}
	}
}

// visitMethods visits the methods of a type and of its parts, which fmt may call.
func (w *reach) visitMethods(t *Type) {
	if t == nil || !w.first(t) {
		return
	}
	methods := t.methods.Load().Methods
	for _, name := range slices.Sorted(maps.Keys(methods)) {
		w.visitFunction(methods[name].Function)
	}
	w.visitMethods(t.Elem)
	w.visitMethods(t.Key)
	for _, f := range t.Fields {
		w.visitMethods(f.Type)
	}
}

// findWrite returns an assignment to an outer variable that calling function may make.
func findWrite(function reflect.Value) (found *Write) {
	note := func(w *Write) {
		if found == nil {
			found = w
		}
	}
	w := &reach{seen: map[any]bool{}, code: func(_ *Function, c *Code) { note(c.Write) }, closure: func(c *Code) { note(c.CapturedWrite) }}
	var search func(v view)
	search = func(v view) {
		switch v = v.dynamic(); {
		case !v.IsValid() || v.t == nil && v.Kind() == reflect.Struct: // compiled code guards its own state
		case v.isFunc():
			if c := closureOf(v.Value); c != nil {
				w.visitClosure(c)
			}
		case v.Kind() != reflect.Pointer && v.Kind() != reflect.Map || w.first(v.UnsafePointer()):
			for part := range v.parts() {
				search(part)
			}
		}
	}
	w.variable = func(_ string, v view) { search(v) }
	search(view{function, nil})
	return found
}

// Fingerprint hashes all that a function value reaches, part by part.
func Fingerprint(function any) (parts map[string]string, err error) {
	digests := map[string][]string{}
	w := &reach{seen: map[any]bool{}, closure: func(*Code) {}}
	w.code = func(f *Function, code *Code) {
		digests["function "+f.Name] = append(digests["function "+f.Name], code.Digest)
	}
	w.variable = func(name string, v view) {
		h := hasher{reach: w, pointers: map[reference]int{}}
		if h.value(v); h.refused != "" && err == nil {
			err = fmt.Errorf("the variable %s holds %s, which cannot be hashed", name, h.refused)
		}
		digests["variable "+name] = append(digests["variable "+name], h.sum())
	}
	v := reflect.ValueOf(function)
	if v.Kind() != reflect.Func || closureOf(v) == nil {
		return nil, fmt.Errorf("%T is not a function written in a cell", function)
	}
	w.visitClosure(closureOf(v))
	parts = map[string]string{}
	for name, list := range digests {
		slices.Sort(list)
		sum := sha256.Sum256(fmt.Append(nil, list))
		parts[name] = hex.EncodeToString(sum[:])
	}
	return parts, err
}

type reference struct {
	address unsafe.Pointer
	t       reflect.Type
}

// A hasher digests a value by content, the same in every process.
type hasher struct {
	*reach
	pending  []byte
	pointers map[reference]int // numbered as first met, so that cycles end
	refused  string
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

func (h *hasher) value(v view) {
	if v.Kind() == reflect.Interface {
		if v = v.dynamic(); !v.IsValid() {
			h.text("nil")
			return
		}
		h.text(v.typeName())
		h.visitMethods(v.t)
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		h.number(uint64(v.Int()))
	case v.CanUint():
		h.number(v.Uint())
	case v.CanFloat():
		h.number(math.Float64bits(v.Float()))
	case isBasic(kind):
		h.text(fmt.Sprint(v.Convert(BasicType(kind))))
	case kind != reflect.Struct && kind != reflect.Array && v.IsZero():
		h.text("nil")
	case v.isFunc():
		h.function(v)
	case kind == reflect.Chan || kind == reflect.UnsafePointer:
		h.refused = "a " + v.typeName()
	case kind == reflect.Slice || kind == reflect.Array:
		h.number(uint64(v.Len()))
		for i := range v.Len() {
			h.value(v.element(v.Index(i)))
		}
	case kind == reflect.Struct || h.firstTime(v):
		h.composite(v)
	}
}

func (h *hasher) firstTime(v view) bool {
	key := reference{v.UnsafePointer(), v.Type()}
	number, seen := h.pointers[key]
	if !seen {
		h.pointers[key] = len(h.pointers) + 1
	}
	h.number(uint64(number))
	return !seen
}

func (h *hasher) composite(v view) {
	if v.Kind() == reflect.Pointer {
		h.value(v.element(v.Elem()))
		return
	}
	if v.Kind() == reflect.Struct {
		v.Value = addressable(v.Value)
		for i := range v.NumField() {
			value, field := v.field(i)
			tag := field.Tag.Get("fingerprint")
			// "described" promises that other fields say what a compiled closure there holds.
			if v.t != nil || tag == "" || tag == "described" && closureOf(value.Value) != nil {
				h.value(value)
			}
		}
		return
	}
	type keyed struct {
		hash    []byte
		element view
	}
	var entries []keyed
	for key, element := range v.Seq2() {
		inner := hasher{reach: h.reach, pointers: map[reference]int{}, refused: h.refused}
		inner.value(v.key(key))
		entries, h.refused = append(entries, keyed{inner.pending, v.element(element)}), inner.refused
	}
	slices.SortFunc(entries, func(a, b keyed) int { return bytes.Compare(a.hash, b.hash) })
	for _, e := range entries {
		h.text(string(e.hash))
		h.value(e.element)
	}
}

func (h *hasher) function(v view) {
	if c := closureOf(v.Value); c != nil {
		code := c.function.code.Load()
		h.text(c.function.Name + code.Digest)
		if h.firstTime(view{reflect.ValueOf(c), nil}) {
			for i, captured := range code.Captures {
				h.value(view{c.captured[i], captured.Type})
			}
		}
		h.visitFunction(c.function)
		return
	}
	name := runtime.FuncForPC(v.Pointer()).Name()
	if regexp.MustCompile(`\.func\d|-fm$|^reflect\.`).MatchString(name) {
		h.refused = "a compiled function with hidden state"
	}
	h.text(name)
}
