// What a cell has finished stands, whatever happens to the rest of it.

// %%
data, size, label := "first", 1, 7
func describe() string { return fmt.Sprint(data, " ", size, " ", label) }
stored := func() int { return size + label }
// %%
import "container/list"
type Site struct{ name string }
const folds = 5
func twice(n int) int { return 2 * n }
data := "second"
net := trainLDA(example("wdbc"))
var site = Site{"A"}
size := twice(map[int][]int{}[0][0])
label := "seven"
later := 1
func usesLater() int { return later }
// error: index out of range
// %% Its functions, types, constants and imports stay too, and the rest keeps its earlier meaning.
fmt.Println(describe(), stored(), net != nil, site, twice(folds), list.New().Len())
// out: second 1 7 8 true {A} 10 0
// %%
later
// error: undefined: later
// %%
usesLater()
// error: usesLater no longer compiles.*undefined: later
// %%
later := 2
usesLater()
// out: 2
// %% A variable's initialiser fails before any statement.
var fine = 3
var size int = len(example("nothing").Names())
var label float64 = 1
data := "third"
// error: nothing
// %%
fmt.Println(describe(), fine)
// out: second 1 7 3
// %% Both sides of one statement stand or fall together.
data, size := "fourth", []int{}[size]
// error: index out of range
// %% A cell that does not compile leaves nothing.
data := "fifth"
func describe() string { return "changed" }
const folds = 10
missing()
// error: undefined: missing
// %%
fmt.Println(describe(), folds)
// out: second 1 7 5
// %% os.Exit(0) is no failure, but what follows it has not run.
data := "sixth"
os.Exit(0)
size := 2.5
// %%
describe()
// out: sixth 1 7
// %% A closure that a failed cell stored goes on working.
count := 0
next := func() int { count++; return count }
next()
panic("stop")
// error: stop
// %%
next()
// out: 2
