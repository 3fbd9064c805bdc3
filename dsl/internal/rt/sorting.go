package rt

import (
	"cmp"
	"go/token"
	"reflect"
	"slices"
	"sort"
	"unsafe"

	"github.com/cadxlab/cadxlab/dsl/internal/machine"
)

// Most functions given to sort.Slice only compare one key of two elements. Such a sort reads each
// key once, and never calls the function. Packages sort and slices share their algorithms, so ties
// and NaNs end in the same order.

// An Order describes a function func(i, j int) bool that only compares key(i) with key(j).
type Order struct {
	// Key is s[i].field or, with two steps, v[s[i].field].field, and so on. The fields are optional.
	Key        []KeyStep
	Kind       reflect.Kind // of the key: Float64, Int or String
	Descending bool
}

// A KeyStep reads a field of an element of the slice in a variable.
type KeyStep struct {
	Variable     unsafe.Pointer // a session's, or nil
	Captured     int            // which of the closure's, otherwise
	Size, Offset uintptr        // of the element, and of the field in it
}

// A keyColumn is a KeyStep with the slice that its variable holds now.
type keyColumn struct {
	KeyStep
	machine.Header
}

func (k keyColumn) at(i int) unsafe.Pointer { return unsafe.Add(k.Data, uintptr(i)*k.Size+k.Offset) }

func (k keyColumn) overlaps(other keyColumn) bool {
	end := func(k keyColumn) uintptr { return uintptr(k.Data) + uintptr(k.Length)*k.Size }
	return uintptr(k.Data) < end(other) && uintptr(other.Data) < end(k)
}

func sortSlice(slice any, less func(i, j int) bool) {
	if !sortByKey(slice, less, false) {
		sort.Slice(slice, less)
	}
}

func sortSliceStable(slice any, less func(i, j int) bool) {
	if !sortByKey(slice, less, true) {
		sort.SliceStable(slice, less)
	}
}

// sortByKey sorts a slice if less has an Order whose keys move with the slice's elements.
func sortByKey(slice any, less func(i, j int) bool, stable bool) (sorted bool) {
	c, s := closureAt(wordsOf(less)), reflect.ValueOf(slice)
	if c == nil || s.Kind() != reflect.Slice {
		return false
	}
	code := c.function.code.Load()
	if code.Order == nil || code.outdated() != "" {
		return false
	}
	var columns []keyColumn
	for _, step := range code.Order.Key {
		if step.Variable == nil {
			step.Variable = c.captured[step.Captured].UnsafePointer()
		}
		columns = append(columns, keyColumn{step, *(*machine.Header)(step.Variable)})
	}
	first := columns[0]
	readsSlice := first.Data == s.UnsafePointer() && first.Length == s.Len() && first.Size == s.Type().Elem().Size()
	if !readsSlice || slices.ContainsFunc(columns[1:], first.overlaps) {
		return false
	}
	switch code.Order.Kind {
	case reflect.Float64:
		return sortByColumns[float64](s, columns, code.Order.Descending, stable)
	case reflect.Int:
		return sortByColumns[int](s, columns, code.Order.Descending, stable)
	}
	return sortByColumns[string](s, columns, code.Order.Descending, stable)
}

// sortByColumns changes nothing if an index is out of range, so that the function itself can fail.
func sortByColumns[K cmp.Ordered](s reflect.Value, columns []keyColumn, descending, stable bool) (sorted bool) {
	type keyed struct {
		key  K
		from int
	}
	reserve(s.Len(), unsafe.Sizeof(keyed{})+columns[0].Size, token.NoPos)
	rows := make([]keyed, s.Len())
	for i := range rows {
		key := columns[0].at(i)
		for _, next := range columns[1:] {
			index := *(*int)(key)
			if index < 0 || index >= next.Length {
				return false
			}
			key = next.at(index)
		}
		rows[i] = keyed{*(*K)(key), i}
	}
	compare := func(a, b keyed) int { // the algorithms ask only whether this is negative
		if descending {
			a, b = b, a
		}
		if a.key < b.key {
			return -1
		}
		return 0
	}
	if stable {
		slices.SortStableFunc(rows, compare)
	} else {
		slices.SortFunc(rows, compare)
	}
	before := reflect.MakeSlice(s.Type(), s.Len(), s.Len())
	reflect.Copy(before, s)
	for i, row := range rows {
		s.Index(i).Set(before.Index(row.from))
	}
	return true
}
