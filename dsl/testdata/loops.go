// Code in loops takes faster paths. The expected output is compiled Go's.

// %%
func try(f func()) { defer func() { fmt.Println(recover()) }(); f() }
func sum(a [][]int, rows, columns, shift int) (total int) {
	for i := 0; i < rows; i++ {
		for j := 0; j < columns; j++ {
			total += a[i][j+shift] * a[j+1-1][i]
			a[i][j], a[0][columns-1] = a[i][j], 7/(3-i)
		}
	}
	return total
}
square := func(n int) (a [][]int) { for range n { a = append(a, make([]int, n)) }; return a }
try(func() { sum(square(2), 2, 2, 0) })
try(func() { sum(square(2), 3, 1, 0) })
try(func() { sum(square(2), 2, 2, 1) })
try(func() { sum(square(2), 2, 2, -1) })
try(func() { sum([][]int{{1, 2, 3}, {4, 5, 6}}, 1, 3, 0) })
try(func() { sum(square(2), 1, 5, 0) })
try(func() { sum(square(4), 4, 4, 0) })
// out: <nil>
// out: runtime error: index out of range [2] with length 2
// out: runtime error: index out of range [2] with length 2
// out: runtime error: index out of range [-1]
// out: runtime error: index out of range [2] with length 2
// out: runtime error: index out of range [4] with length 2
// out: runtime error: integer divide by zero
// %%
values := []float64{1, 2, 3}
for i := range 5 {
	fmt.Print(i)
	values[0] += values[i+1]
}
// error: index out of range \[3\] with length 3\n  at cell 2, line 5, column 21
// %% A function written out in place starts afresh each time, and keeps -0.
func count(limit int) (n int) {
	var seen [2]int
	seen[0]++
	for n < limit { n += seen[0] + 1 }
	limit = 0
	return
}
func inverse(x float64) float64 { return 1 / x }
for limit := range 4 {
	fmt.Print(count(limit), limit, inverse(math.Copysign(0, -1)), ";")
}
fmt.Println()
// out: 0 0 -Inf;2 1 -Inf;2 2 -Inf;4 3 -Inf;
// %%
ages := map[string]int{"a": 1}
for _, name := range []string{"a", "b", "a", "b"} {
	age, known := ages[name]
	fmt.Print(age, known, ";")
	ages["a"]++
}
fmt.Println()
// out: 1 true;0 false;3 true;0 false;
