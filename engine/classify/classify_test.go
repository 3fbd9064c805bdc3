package classify

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// waves are rows that a peer can rebuild from the formula. With extra, they also
// get a duplicated and a constant column.
func waves(classes int, extra bool) *data.Dataset {
	rows, labels := make([][]float64, 60), make([]int, 60)
	for i := range rows {
		rows[i] = []float64{
			math.Sin(float64(i)) + 0.5*float64(i%3), 100*math.Cos(float64(i*i)) + 30*indicator(i%3 == 1),
		}
		if extra {
			rows[i] = append(rows[i], 1e9*rows[i][0], 7)
		}
		if i%7 != 0 {
			labels[i] = min(i%3, classes-1)
		}
	}
	return must(data.FromRows(rows, labels))
}

func TestLinearFitsMatchPeers(t *testing.T) {
	ctx := t.Context()
	for _, c := range []struct {
		classes              int
		lda, logistic, ridge []float64 // row 5 by MASS::lda, and by scikit-learn at C = ∞ and 0.5
	}{
		{
			2, []float64{0.58488520884, 0.41511479116}, []float64{0.5770235204, 0.4229764796},
			[]float64{0.5586699689, 0.4413300311},
		},
		{
			3, []float64{0.58701486268, 0.28173470122, 0.13125043610},
			[]float64{0.5855660726, 0.2970450083, 0.117388919}, nil,
		},
	} {
		for _, extra := range []bool{false, true} {
			d := waves(c.classes, extra)
			near(t, "LDA", must(must(TrainLDA(ctx, d)).Posterior(ctx, d))[4], c.lda, 1e-8)
			near(t, "logistic", must(must(TrainLogistic(ctx, d, Logistic{})).Posterior(ctx, d))[4], c.logistic, 1e-8)
			if c.ridge != nil && !extra {
				ridged := must(TrainLogistic(ctx, d, Logistic{Decay: 2}))
				near(t, "ridge", must(ridged.Posterior(ctx, d))[4], c.ridge, 1e-8)
			}
		}
	}
	fit := must(TrainLogistic(ctx, waves(2, false), Logistic{}))
	near(t, "against R's glm, the coefficients", must(fit.Coefficients(1)), []float64{
		-0.1751435456545, 1.0314936098494, -0.0019686057466,
	}, 1e-7)
}

// On one yes-or-no feature the fit is the table's log odds ratio. The rows are many
// enough for the short cuts, and in an order that misleads a sample of them.
func TestLargeLogisticFitMatchesTheOddsRatio(t *testing.T) {
	var x []float64
	var truth []int
	for cell, count := range []int{21000, 900, 6000, 1700} {
		x = append(x, slices.Repeat([]float64{float64(cell / 2)}, count)...)
		truth = append(truth, slices.Repeat([]int{cell % 2}, count)...)
	}
	rows := must(data.New(data.Parts{Features: [][]float64{x}, Truth: truth}))
	fit := must(TrainLogistic(t.Context(), rows, Logistic{}))
	near(t, "the coefficients", must(fit.Coefficients(1)), []float64{
		math.Log(900.0 / 21000), math.Log(1700.0 / 6000 * 21000 / 900),
	}, 1e-6)
	apart := must(simulate.Sample(t.Context(), simulate.Binormal{A: 12}, 30000, 1))
	if fit := must(TrainLogistic(t.Context(), apart, Logistic{})); fit.Decay == 0 {
		t.Error("many separated rows were not noticed")
	}
}

func TestSeparationFallsBackToDecay(t *testing.T) {
	for name, d := range map[string]*data.Dataset{
		"complete": must(data.FromRows([][]float64{{1}, {2}, {3}, {4}}, []int{0, 0, 1, 1})),
		"partial":  must(data.FromRows([][]float64{{0}, {0}, {0}, {1}, {1}}, []int{0, 1, 0, 1, 1})),
	} {
		fit := must(TrainLogistic(t.Context(), d, Logistic{}))
		last := slices.Max(must(fit.Score(t.Context(), d)).Value)
		if fit.Decay == 0 || fit.Note == "" || last < 0.6 || last > 0.99 {
			t.Errorf("%s: Decay %v, note %q, top score %v", name, fit.Decay, fit.Note, last)
		}
	}
	strong := must(simulate.Sample(t.Context(), simulate.Binormal{D: 2, A: 3}, 2000, 1))
	if fit := must(TrainLogistic(t.Context(), strong, Logistic{})); fit.Decay != 0 {
		t.Errorf("classes that overlap were taken as separated: %s", fit.Note)
	}
}

// withOutlier puts a far value in a positive row.
func withOutlier(far float64) *data.Dataset {
	rows, labels := make([][]float64, 60), make([]int, 60)
	for i := range rows {
		rows[i] = []float64{math.Sin(float64(i+1)) + float64((i+1)%2)}
		labels[i] = int(indicator((i%2 == 0) != (i%7 == 6)))
	}
	rows[0][0] = far
	return must(data.FromRows(rows, labels))
}

func TestAnOutlierDoesNotHideTheOtherRows(t *testing.T) {
	ctx := t.Context()
	fit := must(TrainLogistic(ctx, withOutlier(1e8), Logistic{}))
	fromGLM := []float64{-0.5836954891, 1.0722498305}
	near(t, "against R's glm, the coefficients", must(fit.Coefficients(1)), fromGLM, 1e-7)
	if _, err := TrainLogistic(ctx, withOutlier(1e20), Logistic{KeepWild: true}); err == nil {
		t.Error("a value that swamps the others was taken for separation")
	}
	model := simulate.Binormal{A: 2} // its area is 0.92
	for _, far := range []float64{1e6, 1e20} {
		p := must(simulate.Sample(ctx, model, 1000, 1)).Parts()
		p.Features[0][1] = far
		s := must(must(TrainANN(ctx, must(data.New(p)), ANN{})).Score(ctx, must(simulate.Sample(ctx, model, 4000, 2))))
		near(t, "the network's area", []float64{must(roc.New(s, roc.Options{})).AUC}, []float64{0.92}, 0.02)
	}
}

func TestHeldOutAreas(t *testing.T) {
	ctx := t.Context()
	area := func(c data.Classifier, model simulate.Model) float64 {
		return must(roc.New(must(c.Score(ctx, must(simulate.Sample(ctx, model, 2000, 2)))), roc.Options{})).AUC
	}
	wide := simulate.Features{Total: 100, Good: 100, AzGood: 0.65}
	if lda := must(TrainLDA(ctx, must(simulate.Sample(ctx, wide, 20, 1)))); lda.Note == "" || area(lda, wide) < 0.95 {
		t.Errorf("with more features than rows, LDA has the area %v and the note %q", area(lda, wide), lda.Note)
	}
	ann := must(TrainANN(ctx, must(simulate.Sample(ctx, simulate.XOR{}, 1000, 1)), ANN{Decay: 0.5, Iterations: 1000}))
	got, best := area(ann, simulate.XOR{}), area(must(simulate.Ideal(simulate.XOR{})), simulate.XOR{})
	if got < best-0.01 || !ann.Converged {
		t.Errorf("on XOR, the network has the area %v and the ideal observer %v; converged: %v",
			got, best, ann.Converged)
	}
}

func TestRefusals(t *testing.T) {
	ctx, d := t.Context(), waves(2, false)
	named := func(classes ...string) *data.Dataset {
		p := d.Parts()
		p.Classes = classes
		return must(data.New(p))
	}
	failure := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"only one class": failure(TrainLDA(ctx, d.Subset([]int{0, 3}))),
		"empty":          failure(new(Linear).Score(ctx, d)),
		"Decay":          failure(TrainLogistic(ctx, d, Logistic{Decay: -1})),
		"Hidden":         failure(TrainANN(ctx, d, ANN{Hidden: -1})),
		`"x2"`:           failure(must(TrainANN(ctx, d, ANN{})).Score(ctx, must(d.Select("x1")))),
		"same Positive":  failure(must(TrainLDA(ctx, named("a", "b"))).Score(ctx, named("b", "a"))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAUselessFeatureLeavesEachClassItsPrior(t *testing.T) {
	d := must(data.New(data.Parts{
		Features: [][]float64{slices.Repeat([]float64{-1, 1}, 20)},
		Truth:    slices.Concat(make([]int, 4), slices.Repeat([]int{1}, 8), slices.Repeat([]int{2}, 28)),
	}))
	for _, l := range []*Linear{must(TrainLDA(t.Context(), d)), must(TrainLogistic(t.Context(), d, Logistic{}))} {
		near(t, l.Method, must(l.Posterior(t.Context(), d))[0], []float64{0.1, 0.2, 0.7}, 1e-7)
	}
}
