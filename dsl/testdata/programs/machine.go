// Cases aimed at the register machine: shared operands, parts of values, and calls without reflection.
package main

import (
	"container/heap"
	"fmt"
	"math"
	"math/bits"
	"math/cmplx"
	"math/rand"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"
)

type mixed struct {
	flag  bool
	small int16
	name  string
	list  []int
	held  any
	grid  [3][4]float32
	pair  [2]uint8
}

var global mixed
var counter int

func bump() int {
	counter++
	return counter
}

func swap(a, b int) (x, y int) {
	x, y = a, b
	return y, x
}

func sharedOperands() {
	for i := range 3 {
		alias := &counter
		before := counter
		*alias += 10
		counter, i = i+counter, counter
		fmt.Println(before, counter, i, counter+bump()+counter)
		fmt.Println(swap(i, before))
		list := []int{1, 2, 3}
		length := len(list)
		list, list[0] = list[1:], len(list)
		next := i + 1
		i = next * 2
		fmt.Println(length, list, next, i)
	}
}

func changed(m mixed, at int) mixed {
	m.grid[at][at]++
	m.pair[at%2] -= 3
	m.small *= 300
	return m
}

// An interface holds this as it would its pointer.
type wrapped struct {
	nothing [9]struct{}
	to      *int
}

func (w wrapped) get() int { return *w.to }

func parts() {
	var held interface{ get() int } = wrapped{to: &counter}
	fmt.Println(held.get(), *held.(wrapped).to)
	global = mixed{true, 200, "a", []int{1}, 1.5, [3][4]float32{{1}, {2, 0.1}}, [2]uint8{1, 2}}
	var kept []mixed
	for i := range 3 {
		copied := global
		global = changed(global, i)
		global.grid[2] = global.grid[i]
		kept = append(kept, copied)
	}
	for _, row := range global.grid {
		global.grid[2][3]++
		fmt.Println(row, row == global.grid[2])
	}
	global.grid = [3][4]float32{}
	fmt.Println(kept, global)
}

func arithmetic[T int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64](a, b T) {
	fmt.Println(a+b, a-b, a*b, a/b, a%b, a<<3, a>>1, -a, ^a, a&^b, min(a, b, 7), max(a, b), a < b, a >= b)
	fmt.Println(float32(a), float64(a), int8(a), uint64(a), T(float64(b)+0.5), a<<uint(b), a>>uint(b))
}

func floating[T float32 | float64](a, b T) {
	fmt.Println(a+b, a-b, a*b, a/b, -a, min(a, b), max(a, b), a < b, a <= b, a > b, a >= b, a == b, a != b)
}

func complexes[T complex64 | complex128](a, b T) {
	fmt.Println(a+b, a-b, a/b, -a, a == b, a != a, complex128(a), complex64(b))
}

func numbers() {
	arithmetic[int8](-128, -1)
	arithmetic[uint8](250, 9)
	arithmetic[int16](-30000, 7)
	arithmetic[uint16](65000, 1000)
	arithmetic[int32](math.MinInt32, 70)
	arithmetic[uint32](math.MaxUint32, 3)
	arithmetic[int64](1<<62+1<<38+1, 64)
	arithmetic[uint64](1<<63+1<<39+1, 5)
	for _, b := range []float64{0.1, 0, math.Copysign(0, -1), math.NaN(), math.Inf(1)} {
		floating(0, b)
		floating(float32(1)/3, float32(b))
	}
	complexes[complex64](1+2i, 0.5-4i)
	complexes[complex128](1+2i, 0)
}

func tally[K comparable, V any](value V, keys ...K) {
	m := map[K]V{}
	for round := range 2 {
		for _, key := range keys {
			got, ok := m[key]
			fmt.Print(round, got, ok, " ")
			m[key] = value
		}
	}
	count := 0
	for key, got := range m {
		if _, ok := m[key]; ok && fmt.Sprint(got) == fmt.Sprint(value) {
			count++
		}
	}
	fmt.Println(len(m), count)
}

func mapsOfEveryKind() {
	type padded struct {
		a int8
		b int64
	}
	tally(1.5, 1, -1, 1<<40, 1, 2, 3, 4, 5, 6, 7, 8, 9)
	tally("x", 0.0, math.Copysign(0, -1), math.NaN())
	tally(struct{}{}, "a", "", "a")
	tally([]int{1}, padded{1, 2}, padded{1, 3}, padded{1, 2})
	tally([20]int{19: 1}, [9]int16{8: 1}, [9]int16{})
	tally(mixed{name: "m"}, [2]string{"a", "b"}, [2]string{"a", "c"})
	tally[any](true, 1, 1.0, "1", padded{}, nil)
	tally(int8(3), true, false)
}

func directCalls() {
	rng := rand.New(rand.NewSource(5))
	var text strings.Builder
	for i := range 2 {
		x := float64(i) + 2.5
		fmt.Println(math.NaN(), math.IsNaN(x), math.Float64bits(x), math.Pow(x, 3), math.FMA(x, x, 1), math.Inf(-i))
		fmt.Println(math.IsInf(x, 0), math.Ldexp(x, 3), math.Jn(2, x), bits.RotateLeft64(3, -i), cmplx.Abs(complex(x, 1)))
		fmt.Println(math.Modf(x))
		fmt.Println(math.Lgamma(-x))
		fmt.Println(cmplx.Sqrt(complex(x, 1)), unicode.IsUpper('A'+rune(40*i)), unicode.ToUpper('é'))
		fmt.Println(bits.Mul64(1<<63, uint64(5+i)))
		order := rng.Perm(5)
		rng.Shuffle(5, func(a, b int) { order[a], order[b] = order[b], order[a] })
		fmt.Println(order, rng.Float64(), rng.Float32(), rng.Int63(), rng.Int31(), rng.Intn(9), rng.Int31n(9))
		sort.Ints(order)
		fmt.Println(order, sort.SearchInts(order, 3), sort.SearchFloat64s([]float64{1, 3}, x))
		fmt.Println(text.WriteByte('a'))
		fmt.Println(text.WriteString(strconv.Itoa(i)))
		fmt.Println(text.WriteRune('é'))
		fmt.Println(strings.ToUpper(text.String()), strings.Fields("a b"), strings.Split("a,b", ","))
		fmt.Println(strings.HasPrefix(text.String(), "a0"))
		for _, f := range []func(float64) float64{math.Sqrt, func(y float64) float64 { return x * y }} {
			fmt.Println(f(4))
		}
	}
}

type queue []string

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i] < q[j] }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)        { *q = append(*q, x.(string)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func callsFromCompiledCode() {
	q := &queue{"d", "b"}
	heap.Init(q)
	heap.Push(q, "a")
	fmt.Println(heap.Pop(q), heap.Pop(q), *q)
	rng := rand.New(rand.NewSource(2))
	var h heap.Interface = q
	for i := range 60 {
		heap.Push(h, strconv.Itoa(rng.Intn(30)))
		if at := rng.Intn(q.Len()); i%3 == 0 {
			(*q)[at] += "5"
			(*q)[at] = (*q)[at][1:]
			heap.Fix(h, at)
		} else if i%4 == 0 {
			fmt.Print(heap.Remove(h, at), " ")
		}
	}
	fmt.Println(*q)
	sort.Sort(sort.Reverse(h))
	heap.Init(h)
	fmt.Println(*q)
	for _, keys := range [][]float64{{3, 1, 2}, {1, 3, 2}} {
		order := []int{0, 1, 2}
		sort.Slice(order, func(i, j int) bool { return keys[order[i]] < keys[order[j]] })
		deferring := sort.Search(3, func(i int) (found bool) {
			defer func() { found = keys[order[i]] >= 2 }()
			return false
		})
		nested := sort.Search(9, func(i int) bool { return sort.Search(9, func(j int) bool { return j > i }) > 4 })
		fmt.Println(order, deferring, nested)
	}
}

// chain holds its values only in registers, while the stack grows and the collector runs.
func chain(depth int) string {
	name := strconv.Itoa(depth) + "."
	list := slices.Repeat([]string{name}, 2)
	if depth == 0 {
		runtime.GC()
		return name
	}
	inner := chain(depth - 1)
	return list[1] + inner[:min(len(inner), 20)]
}

func main() {
	sharedOperands()
	parts()
	numbers()
	mapsOfEveryKind()
	directCalls()
	callsFromCompiledCode()
	fmt.Println(chain(5000))
}
