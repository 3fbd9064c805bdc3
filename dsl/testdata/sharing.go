// A function for a verb is refused if it is seen to change outer state, and only then.

// %%
import ("container/list"; "text/template"; "gonum.org/v1/gonum/floats"; "gonum.org/v1/gonum/stat/distuv"; "gonum.org/v1/plot")
data := simulate(Features{Total: 3}, 40, 1)
type Fitter interface {
	Fit(*Dataset)
	Score(*Dataset) Scores
}
type M struct{ c Classifier }
func (m *M) Fit(d *Dataset)          { m.c = trainLDA(d) }
func (m *M) Score(d *Dataset) Scores { return m.c.Score(d) }
var model Fitter = &M{}
// %%
crossValidate(data, func(d *Dataset) Classifier { model.Fit(d); return model })
// error: ^crossValidate: .*cannot change model,
// %% Again, though the last fold leaves the same numbers as it did before.
crossValidate(data, func(d *Dataset) Classifier { model.Fit(d); return model })
// error: cannot change model,
// %%
x := linspace(1, 100, 100)
func shuffle(a []float64, seed int) {
	rand.New(rand.NewSource(int64(seed))).Shuffle(len(a), func(i, j int) { a[i], a[j] = a[j], a[i] })
}
sweep(Grid{}, 5, func(t Trial) Row { shuffle(x, t.Seed); return nil })
// error: cannot change x,
// %% Beyond a slice's length.
features := make([]string, 1, 4)
sweep(Grid{}, 5, func(t Trial) Row { return Row{"n": len(append(features, "age"))} })
// error: cannot change features,
// %% A change that the trial undoes.
sweep(Grid{}, 5, func(t Trial) Row {
	floats.Scale(2, x)
	defer floats.Scale(0.5, x)
	return Row{"mean": mean(x)}
})
// error: cannot change x,
// %%
sweep(Grid{}, 5, func(t Trial) Row { x[0] = -x[0]; first := x[0]; x[0] = -x[0]; return Row{"x": first} })
// error: cannot change x,
// %% One that only a comparison beside the running trials can find.
pair := []int{1, 2}
swap := func(a []int) { a[0], a[1] = a[1], a[0] }
sweep(Grid{}, 20, func(t Trial) Row { swap(pair); time.Sleep(50 * time.Millisecond); swap(pair); return nil })
// error: cannot change pair,
// %% A generator, an open file, a package's variable and the process.
next, _ := iter.Pull(slices.Values([]int{1, 2, 3}))
sweep(Grid{}, 2, func(t Trial) Row { n, _ := next(); return Row{"n": n} })
// error: cannot change
// %%
os.WriteFile("seeds.txt", []byte("1 2 3"), 0o600)
file, _ := os.Open("seeds.txt")
sweep(Grid{}, 2, func(t Trial) Row { var n int; fmt.Fscan(file, &n); return Row{"n": n} })
// error: cannot change file,
// %%
sweep(Grid{}, 2, func(t Trial) Row { os.Setenv("SITE", "A"); return nil })
// error: cannot call os.Setenv
// %% A verb inside a trial may not change the trial's variables, but the trial may.
sweep(Grid{}, 2, func(t Trial) Row {
	var fits atomic.Int64
	crossValidate(data, func(d *Dataset) Classifier { fits.Add(1); return trainLDA(d) })
	return nil
})
// error: cannot change fits,
// %%
sweep(Grid{}, 4, func(t Trial) Row {
	folds := 2
	trainer := func(d *Dataset) Classifier { _ = folds + len(x); return trainLDA(d) }
	for ; folds < 4; folds++ {
		crossValidate(data, trainer, CV{Folds: folds})
	}
	return nil
}).Len()
// out: 4
// %% No trial of such a run is kept, even if only a late one changes anything.
var wins atomic.Int64
sweep(Grid{}, 50, func(t Trial) Row {
	if t.Repeat == 40 {
		wins.Add(1)
	}
	return Row{"x": 1}
}, Study{Journal: "late"})
// error: ^sweep: this function .*cannot change wins,[^\n]*\n  at cell
// %%
filepath.Glob("late/*/*")
// out: []
// %% Reading is free, also of values that lock or fill a cache when they are used.
var lock sync.RWMutex
var table sync.Map
var pool sync.Pool
replacer, pattern, start := strings.NewReplacer("a", "b"), regexp.MustCompile("a+"), time.Now()
page, queue := template.Must(template.New("").Parse("{{.}}")), list.New()
logger, chart := log.New(os.Stderr, "", 0), plot.New()
ctx, cancel := context.WithCancel(context.Background())
scores, films := crossValidate(data, func(d *Dataset) Classifier { return trainLDA(d) }), phantoms(2, 1)
curve := roc(scores)
reading := sweep(Grid{}, 4, func(t Trial) Row {
	lock.RLock()
	defer lock.RUnlock()
	table.Load(1)
	pool.Put(pool.Get())
	page.Execute(io.Discard, replacer.Replace(pattern.FindString("aa"))+start.Format(time.RFC3339))
	logger.Print(queue.Len(), distuv.UnitNormal.CDF(1), chart.Title.TextStyle.Width("a"))
	fmt.Fprint(os.Stderr, curve, roc(scores), films.Len(), selectFeatures(data, Selection{Count: 1, SkipEstimate: true}) != nil)
	select {
	case <-ctx.Done():
	default:
	}
	return nil
})
// %%
reading.Len()
// out: 4
// %% Values that contain themselves.
type Node struct{ links map[*Node]bool; inner []any }
a, b := &Node{inner: []any{nil}}, &Node{}
a.links, b.links, a.inner[0] = map[*Node]bool{a: true, b: true}, map[*Node]bool{a: true}, a.inner
sweep(Grid{}, 1, func(t Trial) Row { return Row{"n": len(a.links)} }, Study{Journal: "cyclic"}).Column("n")
// out: [2]
