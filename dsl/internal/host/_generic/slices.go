// Sorting goes through package sort, which runs the same algorithms as the
// compiled package slices, so ties end in the same order.
package slices

import (
	"cmp"
	"iter"
	"sort"
)

func Sort[S ~[]E, E cmp.Ordered](s S) {
	switch plain := any([]E(s)).(type) {
	case []float64:
		sort.Float64s(plain)
	case []int:
		sort.Ints(plain)
	case []string:
		sort.Strings(plain)
	default:
		sort.Slice(plain, func(i, j int) bool { return cmp.Less(s[i], s[j]) })
	}
}

func SortFunc[S ~[]E, E any](s S, compare func(a, b E) int) {
	sort.Slice([]E(s), func(i, j int) bool { return compare(s[i], s[j]) < 0 })
}

func SortStableFunc[S ~[]E, E any](s S, compare func(a, b E) int) {
	sort.SliceStable([]E(s), func(i, j int) bool { return compare(s[i], s[j]) < 0 })
}

func IsSorted[S ~[]E, E cmp.Ordered](s S) bool { return IsSortedFunc(s, cmp.Compare[E]) }

func IsSortedFunc[S ~[]E, E any](s S, compare func(a, b E) int) bool {
	return sort.SliceIsSorted([]E(s), func(i, j int) bool { return compare(s[i], s[j]) < 0 })
}

func Sorted[E cmp.Ordered](seq iter.Seq[E]) []E {
	s := Collect(seq)
	Sort(s)
	return s
}

func SortedFunc[E any](seq iter.Seq[E], compare func(E, E) int) []E {
	s := Collect(seq)
	SortFunc(s, compare)
	return s
}

func SortedStableFunc[E any](seq iter.Seq[E], compare func(E, E) int) []E {
	s := Collect(seq)
	SortStableFunc(s, compare)
	return s
}

func BinarySearch[S ~[]E, E cmp.Ordered](s S, target E) (int, bool) {
	return BinarySearchFunc(s, target, cmp.Compare[E])
}

func BinarySearchFunc[S ~[]E, E, T any](s S, target T, compare func(E, T) int) (int, bool) {
	at := sort.Search(len(s), func(i int) bool { return compare(s[i], target) >= 0 })
	return at, at < len(s) && compare(s[at], target) == 0
}

func first[E any](s []E, caller string) E {
	if len(s) == 0 {
		panic("slices." + caller + ": empty list")
	}
	return s[0]
}

func Min[S ~[]E, E cmp.Ordered](s S) E {
	least := first(s, "Min")
	for _, v := range s {
		least = min(least, v)
	}
	return least
}

func Max[S ~[]E, E cmp.Ordered](s S) E {
	most := first(s, "Max")
	for _, v := range s {
		most = max(most, v)
	}
	return most
}

func MinFunc[S ~[]E, E any](s S, compare func(a, b E) int) E {
	least := first(s, "MinFunc")
	for _, v := range s[1:] {
		if compare(v, least) < 0 {
			least = v
		}
	}
	return least
}

func MaxFunc[S ~[]E, E any](s S, compare func(a, b E) int) E {
	most := first(s, "MaxFunc")
	for _, v := range s[1:] {
		if compare(v, most) > 0 {
			most = v
		}
	}
	return most
}

func Index[S ~[]E, E comparable](s S, wanted E) int {
	for i, v := range s {
		if v == wanted {
			return i
		}
	}
	return -1
}

func IndexFunc[S ~[]E, E any](s S, wanted func(E) bool) int {
	for i, v := range s {
		if wanted(v) {
			return i
		}
	}
	return -1
}

func Contains[S ~[]E, E comparable](s S, wanted E) bool { return Index(s, wanted) >= 0 }

func ContainsFunc[S ~[]E, E any](s S, wanted func(E) bool) bool { return IndexFunc(s, wanted) >= 0 }

func same[E comparable](a, b E) bool { return a == b }

func Equal[S ~[]E, E comparable](a, b S) bool { return EqualFunc(a, b, same[E]) }

func EqualFunc[S1 ~[]E1, S2 ~[]E2, E1, E2 any](a S1, b S2, eq func(E1, E2) bool) bool {
	equal := len(a) == len(b)
	for i := 0; equal && i < len(a); i++ {
		equal = eq(a[i], b[i])
	}
	return equal
}

func Compare[S ~[]E, E cmp.Ordered](a, b S) int { return CompareFunc(a, b, cmp.Compare[E]) }

func CompareFunc[S1 ~[]E1, S2 ~[]E2, E1, E2 any](a S1, b S2, compare func(E1, E2) int) int {
	for i := range min(len(a), len(b)) {
		if order := compare(a[i], b[i]); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

func Clone[S ~[]E, E any](s S) S {
	if s == nil {
		return nil
	}
	return append(S{}, s...)
}

func Clip[S ~[]E, E any](s S) S { return s[:len(s):len(s)] }

func Grow[S ~[]E, E any](s S, n int) S {
	if n < 0 {
		panic("cannot be negative")
	}
	if lacking := len(s) + n - cap(s); lacking > 0 {
		return append(s[:cap(s)], make(S, lacking)...)[:len(s)]
	}
	return s
}

func Concat[S ~[]E, E any](parts ...S) S {
	total := 0
	for _, part := range parts {
		total += len(part)
	}
	joined := Grow(S(nil), total)
	for _, part := range parts {
		joined = append(joined, part...)
	}
	return joined
}

func Repeat[S ~[]E, E any](s S, count int) S {
	if count < 0 {
		panic("cannot be negative")
	}
	repeated := make(S, len(s)*count)
	for filled := copy(repeated, s); filled < len(repeated); filled *= 2 {
		copy(repeated[filled:], repeated[:filled])
	}
	return repeated
}

func Reverse[S ~[]E, E any](s S) {
	for i := range len(s) / 2 {
		s[i], s[len(s)-1-i] = s[len(s)-1-i], s[i]
	}
}

func Replace[S ~[]E, E any](s S, i, j int, values ...E) S {
	_ = s[i:j]
	rest := append(Clone(values), s[j:]...)
	if i+len(rest) > cap(s) {
		return append(s[:i], rest...)
	}
	replaced := append(s[:i], rest...)
	if len(replaced) < len(s) {
		clear(s[len(replaced):])
	}
	return replaced
}

func Insert[S ~[]E, E any](s S, i int, values ...E) S {
	_ = s[i:]
	return Replace(s, i, i, values...)
}

func Delete[S ~[]E, E any](s S, i, j int) S {
	_ = s[i:j:len(s)]
	return Replace(s, i, j)
}

func DeleteFunc[S ~[]E, E any](s S, del func(E) bool) S {
	kept := 0
	for _, v := range s {
		if !del(v) {
			s[kept] = v
			kept++
		}
	}
	clear(s[kept:])
	return s[:kept]
}

func Compact[S ~[]E, E comparable](s S) S { return CompactFunc(s, same[E]) }

func CompactFunc[S ~[]E, E any](s S, eq func(E, E) bool) S {
	var previous E
	started := false
	return DeleteFunc(s, func(v E) bool {
		repeats := started && eq(v, previous)
		previous, started = v, true
		return repeats
	})
}

func All[S ~[]E, E any](s S) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := 0; i < len(s) && yield(i, s[i]); i++ {
		}
	}
}

func Backward[S ~[]E, E any](s S) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := len(s) - 1; i >= 0 && yield(i, s[i]); i-- {
		}
	}
}

func Values[S ~[]E, E any](s S) iter.Seq[E] {
	return func(yield func(E) bool) {
		for i := 0; i < len(s) && yield(s[i]); i++ {
		}
	}
}

func Chunk[S ~[]E, E any](s S, n int) iter.Seq[S] {
	if n < 1 {
		panic("cannot be less than 1")
	}
	return func(yield func(S) bool) {
		for i := 0; i < len(s) && yield(Clip(s[i:i+min(n, len(s)-i)])); i += n {
		}
	}
}

func AppendSeq[S ~[]E, E any](s S, seq iter.Seq[E]) S {
	for v := range seq {
		s = append(s, v)
	}
	return s
}

func Collect[E any](seq iter.Seq[E]) []E { return AppendSeq([]E(nil), seq) }
