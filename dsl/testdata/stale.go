// A stored function sees a name's new meaning, or fails and names the cell to run again.

// %%
decay := 1
const rate = 2
type Point struct{ x int }
func first[T any](list []T) T { return list[0] }
func area() int { return 1 }
func scaler() func() int { return func() int { return decay } }
// %%
byVariable := func(t Trial) Row { return Row{"decay": float64(decay)} }
byConstant := func() float64 { return rate }
byInner := func() (sum int) { for range 2 { sum += func() int { return decay }() }; return }
byType := func() any { return Point{1} }
byGeneric := func() (n int) { for range 2 { n = first([]int{1, 2}) }; return }
byFunction := func() int { return area() }
made, address := scaler(), &decay
// %% Running the first cell again, unchanged, outdates nothing.
decay := 3
const rate = 1 + 1
type Point struct{ x int }
func first[T any](list []T) T { return list[0] } // the same
fmt.Println(sweep(Grid{}, 1, byVariable, Study{Journal: "j"}).Column("decay"), byConstant(), byInner(), byType(), byGeneric(), made())
// out: [3] 2 6 {1} 1 3
// %% Up to its statement, a variable has its earlier type.
before := byInner()
decay := 0.01
fmt.Println(before, decay)
// out: 6 0.01
// %%
sweep(Grid{}, 1, byVariable)
// error: decay has been declared again with another type.*run cell 2 again
// %% A journal does not answer for it either.
sweep(Grid{}, 1, byVariable, Study{Journal: "j"})
// error: decay has been declared again
// %%
byInner()
// error: decay has been declared again.*run cell 2 again
// %%
made()
// error: decay has been declared again.*run the cell that stored this function
// %% A pointer keeps what it pointed to.
*address
// out: 3
// %%
byVariable := func(t Trial) Row { return Row{"decay": float64(decay)} }
sweep(Grid{}, 1, byVariable).Column("decay")
// out: [0.01]
// %%
const rate = 2.5
byConstant()
// error: rate has been declared again.*run cell 2 again
// %%
type Point struct{ x, y int }
byType()
// error: Point has been declared again
// %%
func first[T any](list []T) T { return list[1] }
byGeneric()
// error: first has been declared again
// %% A variable that cannot be called does not hide a function; one that can be does.
area := area()
byFunction()
// out: 1
// %%
area := func() int { return 2 }
byFunction()
// error: area has been declared again as a variable
// %% A constant becomes a variable, and a variable a constant.
const folds = 5
repeats := 1
both := []func() int{func() int { return folds }, func() int { return repeats }}
// %%
folds := 10
both[0]()
// error: folds has been declared again as a variable
// %%
const repeats = 2
both[1]()
// error: repeats has been declared again
// %% A declared function never reads the new variable before it has a value.
size := 4
func half() float64 { return float64(size) / 2 }
func outer() float64 { return half() }
// %%
size := outer()
// error: uses size before the statement that declares it
// %%
half()
// out: 2
// %% The classifier of the other kind.
data := example("wdbc")
model := trainLDA(data.Select("mean texture"))
auc := func() float64 { return roc(model.Score(data)).AUC }
// %%
model := trainLogistic(data)
var other Classifier = model
// %%
model := other
auc()
// error: model has been declared again with another type
// %% A generic type's method.
type Box[T any] struct{ value T }
func (b Box[T]) Size() int { return 1 }
boxed := func() int { return Box[string]{}.Size() }
// %%
func (b Box[T]) Size() int { return 2 }
boxed()
// error: Box.Size has been declared again
