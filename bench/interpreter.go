package main

import (
	"math"
	"reflect"

	"github.com/traefik/yaegi/interp"
)

// interpreterWorkloads run the same Go in a cell and on bare yaegi, which a cell
// must match, and the same job in CPython, for scale.
func interpreterWorkloads() (list []Workload) {
	for _, job := range []struct{ name, about, declarations, statements string }{
		{"loop", "a float loop of 2 million steps", "", `s := 0.0
			for i := 0; i < 2000000; i++ { s += float64(i) * 0.5 }`},
		{"recursion", "fib(25)", `func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }`, `s := fib(25)`},
		{"calls", "300,000 calls of an earlier cell's function", `func blend(a, b float64) float64 { return 0.9*a + 0.1*b }`, `s := 1.0
			for i := 1; i <= 300000; i++ { s = blend(s, float64(i)) }`},
		{"matrix", "a product of 80 by 80 matrices", `func product(n int) float64 {
			a, c := make([][]float64, n), make([][]float64, n)
			for i := range a {
				a[i], c[i] = make([]float64, n), make([]float64, n)
				for j := range a[i] { a[i][j] = float64(i + j) }
			}
			for i := 0; i < n; i++ { for j := 0; j < n; j++ { for k := 0; k < n; k++ { c[i][j] += a[i][k] * a[k][j] } } }
			return c[n-1][n-1]
		}`, `s := product(80)`},
		{"methods", "200,000 method and closure calls, with math.Sqrt", `type sum struct{ total float64 }
			func (s *sum) add(x float64) { s.total += x }
			func roots(n int) float64 {
				s, root := &sum{}, func(i int) float64 { return math.Sqrt(float64(i)) }
				for i := 0; i < n; i++ { s.add(root(i)) }
				return s.total
			}`, `s := roots(200000)`},
		{"collections", "300,000 map updates and appends", `func tally(n int) int {
			counts, list := map[int]int{}, []int{}
			for i := 0; i < n; i++ { counts[i%1000] += i; list = append(list, i) }
			return len(counts) + len(list)
		}`, `s := tally(300000)`},
	} {
		list = append(list, Workload{
			Name: "interpreter/" + job.name, About: job.about, Setup: job.declarations, Cell: job.statements,
			Go: func(b *B) {
				b.Peer("bare yaegi", bareYaegi(job.declarations+"\nfunc Job() {"+job.statements+"; _ = s }"))
			},
			Peers:   []Peer{Python("interpreter.py", job.name)},
			Targets: map[string]float64{"bare yaegi": 1},
		})
	}
	return list
}

func bareYaegi(declarations string) func() {
	interpreter := interp.New(interp.Options{})
	check(interpreter.Use(interp.Exports{"math/math": {"Sqrt": reflect.ValueOf(math.Sqrt)}}))
	must(interpreter.Eval("package main\nimport \"math\"\n" + declarations))
	return must(interpreter.Eval("Job")).Interface().(func())
}

func init() { register(interpreterWorkloads) }
