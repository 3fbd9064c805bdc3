// Nothing here may end the process or lose the variable.

// %%
kept := 42
// %%
go func() { var m map[int]int; m[1] = 1 }()
select {}
// error: panic: assignment to entry in nil map\n.*line 2
// %%
var group sync.WaitGroup
group.Go(func() { panic("in a group") })
group.Wait()
fmt.Println("not reached")
// error: panic: in a group
// %%
time.AfterFunc(time.Millisecond, func() { panic("in a timer") })
time.Sleep(time.Minute)
// error: panic: in a timer
// %%
func endless(n int) int { return endless(n+1) + 1 }
endless(0)
// error: stack overflow
// %%
var again func()
again = func() { defer func() { recover() }(); again() }
again()
// error: stack overflow
// %%
type loud struct{}
func (l loud) String() string { return fmt.Sprint(l) }
fmt.Println(loud{})
// error: stack overflow
// %%
circle := []any{nil}
circle[0] = circle
fmt.Println(circle)
// error: contains itself
// %% Deep recursion that ends is no fault, and a panic at its bottom can be recovered.
func depth(n int, s []int) int {
	if n == 0 {
		return s[0]
	}
	return depth(n-1, s) + 1
}
func guarded() (text any) {
	defer func() { text = recover() }()
	return depth(50_000, nil)
}
fmt.Println(depth(50_000, []int{0}), guarded())
// out: 50000 runtime error: index out of range [0] with length 0
// %%
os.Exit(3)
// error: os.Exit\(3\) ended the cell
// %%
log.Fatalf("code %d", 7)
// error: log.Fatal ended the cell: code 7
// %%
log.Default().Fatal("stop")
// error: log.Fatal ended the cell: stop
// %%
absurd := make([]float64, 1<<40)
// error: out of memory
// %%
size := 1 << 60
absurd := make([]float64, size)
// error: makeslice: len out of range
// %%
var absurd [1 << 40]int
// error: out of memory
// %%
strings.Repeat("x", 1<<42)
// error: out of memory
// %%
import "gonum.org/v1/gonum/mat"
mat.NewDense(1<<20, 1<<20, nil)
// error: out of memory
// %%
var mu sync.Mutex
mu.Unlock()
// error: unlock of unlocked mutex
// %%
sync.NewCond(&sync.Mutex{}).Wait()
// error: unlock of unlocked mutex
// %%
sync.NewCond(new(sync.RWMutex).RLocker()).Wait()
// error: unlock of unlocked RWMutex
// %%
new(sync.RWMutex).RLocker().Unlock()
// error: unlock of unlocked RWMutex
// %%
// races
type Counts struct{ By map[string]int }
type Tally map[string]int
plain, counts, tally := map[string]int{"kept": 1}, Counts{map[string]int{}}, Tally{}
var decoders sync.WaitGroup
for w := range 4 {
	decoders.Go(func() {
		for i := range 200 {
			text := fmt.Sprintf(`{"%d-%d":1}`, w, i)
			json.Unmarshal([]byte(text), &plain)
			json.Unmarshal([]byte(text), &tally)
			json.Unmarshal([]byte(`{"By":`+text+`}`), &counts)
			if i%20 == 0 {
				json.Marshal(plain)
				json.Marshal(counts)
			}
		}
	})
}
decoders.Wait()
fmt.Println(len(plain), len(counts.By), len(tally))
// out: 801 800 800
// %%
shared := map[int]int{}
var writers sync.WaitGroup
for w := range 8 {
	writers.Go(func() {
		for i := range 2000 {
			shared[w*2000+i] = i
			if i%500 == 0 {
				_ = fmt.Sprint(shared)
			}
		}
	})
}
writers.Wait()
len(shared)
// out: 16000
// %% A panic gives its own place, then the statement that led there.
func at(s []int, i int) int {
	return s[i]
}
x := 1
at([]int{1}, x-2)
// error: index out of range \[-1\]\n  at cell \d+, line 3, column 10\n.*return s\[i\]\n.*\^\n  at cell \d+, line 6
// %%
strings.Repeat("x", -1)
// error: negative Repeat count\n  at cell \d+, line 2
// %%
kept
// out: 42
