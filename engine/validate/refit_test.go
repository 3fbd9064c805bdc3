package validate

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
)

func TestRefitsWaitForAnIntervalAndAreMadeOnce(t *testing.T) {
	p := drawn(1, 100, 40, 2, 1)
	for i := range p.Truth {
		p.Case = append(p.Case, strconv.Itoa(i/2))
	}
	var fits atomic.Int32
	counting := func(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
		fits.Add(1)
		return discriminant(ctx, d)
	}
	s := must(CrossValidate(t.Context(), must(data.New(p)), counting, CV{}))
	derived := []data.Scores{s, must(s.ByCase("max")), must(s.Rescale(0.1)), must(s.Versus("0", "1"))}
	if fits.Load() != 10 {
		t.Errorf("%d fits before any interval", fits.Load())
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := roc.NewContext(stopped, s, roc.Options{}); err == nil {
		t.Error("the refits ignored an interrupt")
	}
	for k, scores := range derived {
		c := must(roc.New(scores, roc.Options{}))
		if !strings.Contains(c.Method, "training variance") || fits.Load() != 21 {
			t.Errorf("scores %d: %s, after %d fits", k, c.Method, fits.Load())
		}
	}
}

func TestWhatRefitsCannotMeasureGetsTheFixedRule(t *testing.T) {
	d, feature := must(data.New(drawn(1, 100, 40, 2, 1))), "x1"
	trainer := func(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
		return discriminant(ctx, must(d.Select(feature)))
	}
	stale := must(CrossValidate(t.Context(), d, trainer, CV{}))
	feature = "x2"
	edited := must(CrossValidate(t.Context(), d, trainer, CV{}))
	edited.Value[0] = 0
	for name, s := range map[string]data.Scores{"a changed trainer": stale, "changed scores": edited} {
		c := must(roc.New(s, roc.Options{}))
		s.Validation = nil
		if want := must(roc.New(s, roc.Options{})).SE * math.Sqrt(1+10.0/9); math.Abs(c.SE-want) > 1e-12 {
			t.Errorf("%s: SE %v by %s, want %v", name, c.SE, c.Method, want)
		}
	}
}

// A classifier that ignores its training rows has DeLong's variance, alone and against a reader.
func TestOnlyTrainedPartsWiden(t *testing.T) {
	d := must(data.New(drawn(1, 100, 40, 2, 1)))
	untrained := func(context.Context, *data.Dataset) (data.Classifier, error) {
		return scorer(func(d *data.Dataset) data.Scores { return must(d.Scores("x1")) }), nil
	}
	plain := must(roc.New(must(d.Scores("x1")), roc.Options{}))
	reader := must(roc.New(must(d.Scores("x2")), roc.Options{}))
	c := curveOf(t, d, untrained, CV{})
	got := must(roc.Compare(t.Context(), c, reader, roc.Comparison{}))
	want := must(roc.Compare(t.Context(), plain, reader, roc.Comparison{}))
	if math.Abs(c.SE-plain.SE) > 1e-12 || math.Abs(got.P-want.P) > 1e-12 {
		t.Errorf("SE %v and p %v, want %v and %v", c.SE, got.P, plain.SE, want.P)
	}
}

func TestRepeatsAverageTheArea(t *testing.T) {
	d := must(data.New(drawn(1, 60, 30, 10, 0.3)))
	s := must(CrossValidate(t.Context(), d, discriminant, CV{Repeats: 6}))
	c, once := must(roc.New(s, roc.Options{})), curveOf(t, d, discriminant, CV{})
	var areas []float64
	mean := 0.0
	for _, repeat := range s.Variants().Repeats {
		areas = append(areas, area(repeat))
		mean += area(repeat) / 6
	}
	if s.Len() != 60 || math.Abs(c.AUC-mean) > 1e-12 || areas[0] != once.AUC || slices.Min(areas) == slices.Max(areas) {
		t.Errorf("%d scores with area %v, from repeats of %v; one alone gives %v", s.Len(), c.AUC, areas, once.AUC)
	}
	if c.SE < 0.7*once.SE {
		t.Errorf("repeats add no cases, yet the SE fell from %v to %v", once.SE, c.SE)
	}
	stored := must(roc.ParseCurve(roc.AppendCurve(nil, c)))
	got := must(roc.Compare(t.Context(), stored, once, roc.Comparison{}))
	want := must(roc.Compare(t.Context(), c, once, roc.Comparison{}))
	if got.P != want.P || math.Abs(got.Difference-(mean-once.AUC)) > 1e-12 {
		t.Errorf("a stored curve compares as %+v, want %+v", got, want)
	}
}

// Three features of area 0.72 each, against three more of 0.72 or 0.68: a gap of 0 or 0.053.
// The sum of the features is the ideal classifier, whose DeLong test of the same rows is the standard.
func TestComparisonsFindWhatAnExactTestFinds(t *testing.T) {
	const runs = 60
	curves := func(run int, shift float64) (trained, ideal *roc.Curve) {
		d := must(data.New(drawn(run, 600, 300, 3, shift)))
		sums := make([]float64, d.Len())
		for i, row := range d.Rows() {
			sums[i] = row[0] + row[1] + row[2]
		}
		return curveOf(t, d, discriminant, CV{}), must(roc.New(data.ScoresOf(d, sums), roc.Options{}))
	}
	for _, shift := range []float64{0.824, 0.661} {
		surplus := 0
		for run := range runs {
			first, firstIdeal := curves(run, 0.824)
			second, secondIdeal := curves(runs+run, shift)
			for sign, pair := range map[int][2]*roc.Curve{1: {first, second}, -1: {firstIdeal, secondIdeal}} {
				if must(roc.Compare(t.Context(), pair[0], pair[1], roc.Comparison{Pairing: "paired"})).P < 0.05 {
					surplus += sign
				}
			}
		}
		if surplus < -runs/10 || surplus > runs/20 {
			t.Errorf("shift %v: the cross-validated test rejects %+d times more than the exact one", shift, surplus)
		}
	}
}
