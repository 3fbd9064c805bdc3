// How cells meet the verbs, and gonum.

// %% A cell's own type can be a Classifier.
type byFirst struct{ sign float64 }
func (b byFirst) Score(d *Dataset) Scores {
	s := d.Scores("x1")
	for i := range s.Value {
		s.Value[i] *= b.sign
	}
	return s
}
data := dataset([][]float64{{1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}}, []int{0, 0, 0, 0, 1, 1, 1, 1})
var own Classifier = byFirst{-1}
roc(own.Score(data)).AUC
// out: 0
// %%
roc := roc(crossValidate(data, func(d *Dataset) Classifier { return byFirst{1} }, CV{Folds: 2}))
roc.AUC
// out: 1
// %% A function for a verb may not change outer variables, by any route.
count := 0
seen := []int{0, 2, 1}
type tally struct{ n int }
func (t *tally) add() { t.n++ }
var counter tally
func bump() { count++ }
random := rand.New(rand.NewSource(1))
// %%
crossValidate(data, func(d *Dataset) Classifier { count++; return byFirst{1} })
// error: cannot change count, which is declared outside it.*\n.*line 2, column 51
// %%
trainer := func(d *Dataset) Classifier { bump(); return byFirst{1} }
crossValidate(data, trainer, CV{Folds: 2})
// error: cannot change count
// %%
crossValidate(data, func(d *Dataset) Classifier { row := seen; row[0] = 1; return byFirst{1} })
// error: cannot change seen
// %%
crossValidate(data, func(d *Dataset) Classifier { counter.add(); return byFirst{1} })
// error: cannot change counter
// %%
add := counter.add
crossValidate(data, func(d *Dataset) Classifier { add(); return byFirst{1} })
// error: cannot change add,
// %%
crossValidate(data, func(d *Dataset) Classifier { slices.Sort(seen); return byFirst{1} })
// error: cannot change seen
// %%
crossValidate(data, func(d *Dataset) Classifier { return byFirst{random.Float64()} })
// error: cannot change random
// %%
for local := range 1 {
	crossValidate(data, func(d *Dataset) Classifier { func() { local++ }(); return byFirst{1} })
}
// error: cannot change local
// %% Nor through gonum, or the values of a map.
import ("gonum.org/v1/gonum/floats"; "gonum.org/v1/gonum/mat")
total, matrix, lists := []float64{0}, mat.NewDense(1, 1, []float64{1}), map[int][]int{0: {0}}
// %%
crossValidate(data, func(d *Dataset) Classifier { floats.Add(total, []float64{1}); return byFirst{1} })
// error: cannot change total
// %%
crossValidate(data, func(d *Dataset) Classifier { floats.Scale(2, total); return byFirst{1} })
// error: cannot change total
// %%
crossValidate(data, func(d *Dataset) Classifier { matrix.Add(matrix, matrix); return byFirst{1} })
// error: cannot change matrix
// %%
crossValidate(data, func(d *Dataset) Classifier { for _, list := range lists { list[0]++ }; return byFirst{1} })
// error: cannot change lists
// %% Its own variables, and copies, it may.
s := crossValidate(data, func(d *Dataset) Classifier {
	mine, row, n := counter, slices.Clone(seen), 0
	mine.add()
	func() { n++ }()
	row[0] = n
	var sum mat.Dense
	sum.Add(matrix, matrix)
	floats.Add(sum.RawRowView(0), total)
	return byFirst{float64(mine.n * row[0])}
}, CV{Folds: 2})
fmt.Println(roc(s).AUC, count, seen[0])
// out: 1 0 0
// %% A panic in such a function keeps its place.
crossValidate(data, func(d *Dataset) Classifier {
	return byFirst{d.Column("x1")[99]}
}, CV{Folds: 2})
// error: ^crossValidate: .*index out of range \[99\].*\n  at cell \d+, line 3
// %%
import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
)
a := mat.NewDense(2, 2, []float64{2, 0, 0, 4})
var inverse mat.Dense
inverse.Inverse(a.T())
fmt.Println(inverse.At(1, 1), floats.Sum([]float64{1, 2}), stat.Mean([]float64{1, 3}, nil), distuv.UnitNormal.CDF(0), distuv.Normal{Mu: 1, Sigma: 2}.Quantile(0.5))
// out: 0.25 3 2 0.5 1
// %%
type squares int
func (n squares) Len() int { return int(n) }
func (n squares) XY(i int) (float64, float64) { return float64(i), float64(i * i) }
p := plot.New()
p.Title.Text = "Squares"
p.X.Label.Text = "i"
drawn, _ := plotter.NewLine(squares(4))
drawn.Width = vg.Points(2)
p.Add(drawn)
chart := plot(roc)
fmt.Println(p.Y.Max, p.Title.Text, p.Save(4*vg.Inch, 3*vg.Inch, "squares.svg"))
// out: 9 Squares <nil>
