package main

import (
	"embed"
	"strings"
)

func init() { register(interpreterWorkloads) }

// programs are whole tasks of the kind that users write in cells. Each file has a function of its own name.
//
//go:embed _programs/*.go
var programs embed.FS

// interpreterWorkloads run the same algorithm in a cell and in CPython. None may be slower than CPython.
func interpreterWorkloads() (list []Workload) {
	add := func(name, about, setup, cell string, peer Peer) {
		list = append(list, Workload{
			Name: "interpreter/" + name, About: about, Setup: setup, Cell: cell, Peers: []Peer{peer}, Target: 1,
		})
	}
	for _, k := range kernels {
		add(k.name, k.about, k.declarations, k.statements, Python("interpreter.py", k.name))
	}
	for _, p := range []struct{ name, about string }{
		{"bootstrap", "200 bootstrap AUCs of 300 cases, with sort.Slice"},
		{"sobel", "a Sobel filter of a 160 by 160 image"},
		{"sampler", "5,000 Metropolis steps for a logistic model"},
		{"clusters", "k-means of 2,000 points, with structs and methods"},
		{"regions", "connected regions of a 200 by 200 mask, with a map of structs"},
		{"tree", "20,000 predictions of a decision tree, through an interface"},
		{"names", "edit distances between 40 IDs"},
		{"path", "Dijkstra's algorithm on a 100 by 100 image, with container/heap"},
	} {
		text := string(must(programs.ReadFile("_programs/" + p.name + ".go")))
		declarations := strings.TrimPrefix(text, "package main")
		add(p.name, p.about, declarations, "s := "+p.name+"()", Python("programs.py", "run", "name="+p.name))
	}
	return list
}

// kernels each stress one part of the language.
var kernels = []struct{ name, about, declarations, statements string }{
	{
		name:  "loop",
		about: "a float loop of 2 million steps",
		statements: `s := 0.0
			for i := 0; i < 2000000; i++ { s += float64(i) * 0.5 }`,
	},
	{
		name:         "recursion",
		about:        "fib(25)",
		declarations: `func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }`,
		statements:   `s := fib(25)`,
	},
	{
		name:         "calls",
		about:        "300,000 calls of an earlier cell's function",
		declarations: `func blend(a, b float64) float64 { return 0.9*a + 0.1*b }`,
		statements: `s := 1.0
			for i := 1; i <= 300000; i++ { s = blend(s, float64(i)) }`,
	},
	{
		name:  "matrix",
		about: "a product of 80 by 80 matrices",
		declarations: `func product(n int) float64 {
			a, c := make([][]float64, n), make([][]float64, n)
			for i := range a {
				a[i], c[i] = make([]float64, n), make([]float64, n)
				for j := range a[i] { a[i][j] = float64(i + j) }
			}
			for i := 0; i < n; i++ {
				for j := 0; j < n; j++ { for k := 0; k < n; k++ { c[i][j] += a[i][k] * a[k][j] } }
			}
			return c[n-1][n-1]
		}`,
		statements: `s := product(80)`,
	},
	{
		name:  "methods",
		about: "200,000 method and closure calls, with math.Sqrt",
		declarations: `type sum struct{ total float64 }
			func (s *sum) add(x float64) { s.total += x }
			func roots(n int) float64 {
				s, root := &sum{}, func(i int) float64 { return math.Sqrt(float64(i)) }
				for i := 0; i < n; i++ { s.add(root(i)) }
				return s.total
			}`,
		statements: `s := roots(200000)`,
	},
	{
		name:  "collections",
		about: "300,000 map updates and appends",
		declarations: `func tally(n int) int {
			counts, list := map[int]int{}, []int{}
			for i := 0; i < n; i++ { counts[i%1000] += i; list = append(list, i) }
			return len(counts) + len(list)
		}`,
		statements: `s := tally(300000)`,
	},
}
