// A notebook's habits: declaring things again, and names that hide verbs.

// %%
s := simulate(Binormal{D: 1, A: 1, B: 1}, 10, 1)
mean := mean([]float64{1, 2})
mean
// out: 1.5
// %%
mean := mean([]float64{3, 5})
func half(line []float64) float64 { sd := 2.0; return mean / sd + 0*sd(line) }
half([]float64{1, 2})
// out: 2
// %% A variable does not hide a built-in, a package or a type where it makes no sense.
type point struct{ x, y int }
func larger(a, b int) int { return max(a, b) }
func stamp() time.Duration { return time.Second }
max, time, point := 3, 4, point{1, 2}
fmt.Println(larger(max, time), stamp(), point)
// out: 4 1s {1 2}
// %%
point := point{y: max(5, max)}
fmt.Println(point, time, time.Minute, map[int]int{max: 1})
// out: {0 5} 4 1m0s map[3:1]
// %% Stored closures and values see new functions and methods.
type Shape interface{ Area() int }
type Square struct{ side int }
func (s Square) Area() int { return s.side }
func base() int { return 1 }
stored := func() int { return base() }
shapes := []Shape{Square{3}}
one := Square{4}
// %%
func base() int { return 2 }
func (s Square) Area() int { return s.side * s.side }
func (s Square) String() string { return "square" }
fmt.Println(stored(), shapes[0].Area(), shapes, one.Area())
// out: 2 9 [square] 16
// %% A type that is declared again unchanged keeps its values.
type Square struct{ side int } // the same
func double(s Square) int { return 2 * s.side }
double(one)
// out: 8
// %%
type Stack[T any] struct{ items []T }
func (s *Stack[T]) Len() int { return len(s.items) }
var held interface{ Len() int } = &Stack[int]{[]int{1, 2}}
// %%
func (s *Stack[T]) Len() int { return -len(s.items) }
held.Len()
// out: -2
// %% Functions see a new constant, and a variable's new type.
const rate = 2
k := 3
func scaled() string { return fmt.Sprint(k * rate) }
// %%
const rate = 0.5
k := 3.0
scaled()
// out: 1.5
// %% A function that no longer compiles says so, and comes back when it can.
k := "three"
// %%
scaled()
// error: scaled no longer compiles.*declare it again
// %%
k := 8.0
// %%
scaled()
// out: 4
// %%
func base(n int) int { return n }
stored()
// error: base has been declared again with another signature
// %% A failure gives its place.
k := 100.0
func base() int { return 3 }
fresh := 1
panic("no")
// error: panic: no\n  at cell \d+, line 5, column 6
// %%
fmt.Println(k, stored(), fresh)
// out: 100 3 1
// %% Programs run as they are pasted.
package main

import "fmt"

var total = part + 1
var part = 2

func init() { total *= 10 }

func main() { fmt.Println(total) }
// out: 30
// %% Last expressions.
fmt.Println("no count")
// out: no count
// %%
strconv.Atoi("12")
// out: 12
// %%
strconv.Atoi("x")
// out: 0 strconv.Atoi: parsing "x": invalid syntax
// %%
1 + 1
2
// error: 1 \+ 1 .*is not used
// %% Mistakes get suggestions.
simulat(Binormal{D: 1}, 10, 1)
// error: undefined: simulat; did you mean simulate\?
// %%
trainLogistic(s, Logistic{Decy: 1})
// error: unknown field Decy in struct literal of type Logistic; did you mean Decay\?
// %%
s.Colum("x1")
// error: type \*Dataset has no field or method Colum\); did you mean Column\?
// %%
math.Sqr(2)
// error: undefined: math.Sqr; did you mean Sqrt\?
// %%
mat.NewDense(1, 1, nil)
// error: add import "gonum.org/v1/gonum/mat"
// %%
import "net/http"
// error: package "net/http" is not available; cells can import bufio, .*gonum.org/v1/plot
// %%
import "unsafe"
// error: cells cannot use unsafe or cgo
// %%
func (d *Dataset) Twice() int { return 2 }
// error: cannot define methods on Dataset
// %%
if true {
// error: this \{ is never closed\n.*line 2, column 9
// %%
crossValidate(s, trainLDA)
// error: func\(d \*Dataset\) Classifier \{ return trainLDA\(d\) \}
// %%
type Square struct{ width int }
Square{2}.Area()
// error: Area no longer compiles .*s.side undefined
// %% A verb's failure names the verb and the place.
s.Column("x2")
// error: ^Column: unknown column "x2"; did you mean "x1"\?\n  at cell \d+, line 2
// %% Magics.
%reset
n := 2
func twice() int { return 2 * n }
%who
// out: n      int
// out: twice  func twice() int
// %%
%tim 1
// error: did you mean "%time"
