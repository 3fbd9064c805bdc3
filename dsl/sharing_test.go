package dsl_test

import (
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/dsl/dsltest"
)

// In these templates @ stands for a value's type or expression, and # for a number that keeps names apart.

// A state is a mutable value, with a statement that changes it and one that only reads it.
type state struct{ typ, value, change, read string }

var states = []state{
	{"*int", "new(int)", "*@++", "_ = *@"},
	{"[]float64", "make([]float64, 3)", "@[1:][1] += 0.5", "_ = mean(@)"},
	{"[]int", "make([]int, 1, 2)", "_ = append(@, 7)", "_ = append(slices.Clip(@), 7)"},
	{"[]string", `[]string{"b", "a"}`, "sort.Strings(@)", "_ = slices.Sorted(slices.Values(@))"},
	{"[]float64", "[]float64{1, 2}", "floats.Scale(2, @)", "_ = floats.Sum(@)"},
	{"map[string]int", `map[string]int{"a": 1}`, `@["a"]++`, `_ = @["b"]`},
	{"map[int]bool", "map[int]bool{1: false}", "delete(@, 1)", "_ = maps.Clone(@)"},
	{"*atomic.Int64", "new(atomic.Int64)", "@.Add(1)", "@.Load()"},
	{"*atomic.Value", "new(atomic.Value)", "@.Store(1)", "@.Load()"},
	{"*atomic.Pointer[int]", "new(atomic.Pointer[int])", "@.Store(new(int))", "@.Load()"},
	{"*sync.Map", "new(sync.Map)", "@.Store(1, 2)", "@.Load(1)"},
	{"*sync.Once", "new(sync.Once)", "@.Do(func() {})", "_ = @"},
	{"*rand.Rand", "rand.New(rand.NewSource(1))", "@.Float64()", "_ = @"},
	{"distuv.Normal", "distuv.Normal{Sigma: 1, Src: rand.New(rand.NewSource(1))}", "@.Rand()", "@.CDF(0)"},
	{"*strings.Builder", "new(strings.Builder)", `fmt.Fprint(@, "a")`, "@.Len()"},
	{"*bufio.Scanner", `bufio.NewScanner(strings.NewReader("a"))`, "@.Scan()", "@.Text()"},
	{"*big.Int", "big.NewInt(1)", "@.SetInt64(2)", "@.Sign()"},
	{"*list.List", "list.New()", "@.PushBack(1)", "@.Front()"},
	{"*mat.Dense", "mat.NewDense(1, 1, nil)", "@.RawRowView(0)[0]++", "@.At(0, 0)"},
	{"*[]int", "new([]int)", `json.Unmarshal([]byte("[1]"), @)`, "json.Marshal(@)"},
	{"chan int", "make(chan int, 100)", "@ <- 1", "_ = len(@)"},
	{"func(int) int", "new(tally).add", "@(1)", "@(0)"},
}

// A holder wraps a type and a value of it, and gives the way back in. T is the inner type.
var holders = []struct{ typ, value, open string }{
	{"[]T", "[]T{@}", "@[0]"},
	{"[]T", "[]T{@}[:0]", "@[:1][0]"},
	{"[1]T", "[1]T{@}", "@[0]"},
	{"map[string]T", `map[string]T{"k": @}`, `@["k"]`},
	{"*T", "func() *T { v := @; return &v }()", "(*@)"},
	{"any", "any(@)", "@.(T)"},
	{"struct{ on bool; in T }", "struct{ on bool; in T }{true, @}", "@.in"},
	{"getter[T]", "getter[T](&kept[T]{@})", "@.get()"},
	{"func() T", "func() func() T { v := @; return func() T { return v } }()", "@()"},
	{"*sync.Map", "func() *sync.Map { m := new(sync.Map); m.Store(0, @); return m }()", "first(@.Load(0)).(T)"},
}

// A route declares what it needs, and runs a statement from the verb's function.
var routes = []struct{ declare, call string }{
	{"", "@"},
	{"func helper#() { @ }", "helper#()"},
	{"helper# := func() { @ }", "helper#()"},
	{"helpers# := map[int]func(){0: func() { @ }}", "helpers#[0]()"},
	{"type actor# struct{}\nfunc (actor#) act() { @ }\nvar who# interface{ act() } = actor#{}", "who#.act()"},
	{"type loud# struct{}\nfunc (loud#) String() string { @; return \"\" }", "_ = fmt.Sprint([]loud#{{}})"},
	{"", "defer func() { @ }()"},
	{"", "var group sync.WaitGroup; group.Go(func() { @ }); group.Wait()"},
	{"", "sort.Slice([]int{2, 1}, func(i, j int) bool { @; return false })"},
	{"", "sweep(Grid{}, 1, func(Trial) Row { @; return nil })"},
}

var parallelVerbs = []string{
	"sweep(Grid{}, 4, func(t Trial) Row { @; return nil })",
	"sweep(Grid{}, 40, func(t Trial) Row { if t.Repeat == 33 { @ }; return nil })",
	"crossValidate(data, func(d *Dataset) Classifier { @; return trainLDA(d) }, CV{Folds: 2})",
}

const sharingPrelude = `
	import ("container/list"; "math/big")
	import ("gonum.org/v1/gonum/floats"; "gonum.org/v1/gonum/mat"; "gonum.org/v1/gonum/stat/distuv")
	type getter[V any] interface{ get() V }
	type kept[V any] struct{ v V }
	func (k *kept[V]) get() V { return k.v }
	type tally struct{ n atomic.Int64 }
	func (t *tally) add(n int) int { return int(t.n.Add(int64(n))) }
	func first(v any, _ bool) any { return v }
	data := simulate(Binormal{A: 1}, 12, 1)`

// sharingCell returns a cell that changes a variable named outer from a verb's function, or only reads it.
func sharingCell(seed uint64, changes bool) string {
	random := rand.New(rand.NewPCG(seed, 1))
	fill := func(template, with string) string { return strings.ReplaceAll(template, "@", with) }
	s := states[random.IntN(len(states))]
	statement := s.read
	if changes {
		statement = s.change
	}
	for range random.IntN(4) {
		h := holders[random.IntN(len(holders))]
		typed := strings.NewReplacer("T", s.typ)
		s.value, statement = fill(typed.Replace(h.value), s.value), fill(statement, typed.Replace(h.open))
		s.typ = typed.Replace(h.typ)
	}
	statement = fill(statement, "outer#")
	route, verb := routes[random.IntN(len(routes))], parallelVerbs[random.IntN(len(parallelVerbs))]
	cell := "outer# := " + s.value + "\n" + fill(route.declare, statement) +
		"\n_ = " + fill(verb, fill(route.call, statement))
	return strings.ReplaceAll(cell, "#", fmt.Sprint(seed))
}

func TestNoChangeOfOuterStateIsAccepted(t *testing.T) {
	session := newSession()
	mustRun(t, session, sharingPrelude)
	for seed := *firstSeed; seed < *firstSeed+*programCount/2; seed++ {
		if _, err := dsltest.Run(t.Context(), session, "cell", sharingCell(seed, false)); err != nil {
			t.Errorf("reading is refused: %v\n%s", err, sharingCell(seed, false))
		}
		restore := dsltest.OneWorkerUnderRace()
		_, err := dsltest.Run(t.Context(), session, "cell", sharingCell(seed, true))
		restore()
		if err == nil || !strings.Contains(err.Error(), fmt.Sprintf("cannot change outer%d,", seed)) {
			t.Errorf("got %v from\n%s", err, sharingCell(seed, true))
		}
	}
}

func TestLongListsDoNotOverflowTheStack(t *testing.T) {
	t.Chdir(t.TempDir())
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20)) // so that a short list is long enough
	got := mustRun(t, newSession(), `
		import ("reflect"; "text/template")
		type Node struct{ next *Node }
		var head, twin *Node
		var nested any
		chain := func() bool { return true }
		for range 20000 {
			head, twin = &Node{head}, &Node{twin}
			nested = []any{nested}
			inner := chain
			chain = func() bool { return inner != nil }
		}
		template.Must(template.New("").Parse("")).Execute(io.Discard, nested)
		trial := func(t Trial) Row { return Row{"ok": head != nil && nested != nil && chain()} }
		fmt.Println(sweep(Grid{}, 1, trial, Study{Journal: "trials"}).Column("ok"), reflect.DeepEqual(head, twin))`)
	if got != "[1] true\n" {
		t.Errorf("got %q", got)
	}
}
