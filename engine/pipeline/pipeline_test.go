package pipeline

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func lda(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
	return classify.TrainLDA(ctx, d)
}

// table has three scanners, which take turns.
func table(rows, features int, class func(i int) int, value func(i, j int) float64) *data.Dataset {
	p := data.Parts{Features: make([][]float64, features), Kept: []data.Column{{Name: "scanner"}}, Impute: true}
	scanners := make([]string, rows)
	for i := range rows {
		for j := range features {
			p.Features[j] = append(p.Features[j], value(i, j))
		}
		p.Truth = append(p.Truth, class(i))
		scanners[i] = "s" + strconv.Itoa(i%3)
	}
	p.Kept[0].Text = scanners
	return must(data.New(p))
}

func alternate(i int) int { return i % 2 }

func wave(i, j int) float64 {
	scanner, feature := float64(i%3), float64(j)
	noise := (feature + 1) * math.Sin(float64((i+1)*(i+j+1)))
	return noise*(1+scanner*float64(j%3)/2) + 2*scanner*math.Cos(feature) + 10*feature
}

func prepared(t *testing.T, fit, d *data.Dataset, options Prepare) [][]float64 {
	return must(must(Train(t.Context(), fit, options, lda)).Prepared(t.Context(), d)).Parts().Features
}

func TestComBatMatchesNeuroCombat(t *testing.T) {
	d := table(30, 6, alternate, wave)
	features := prepared(t, d, d, Prepare{Harmonise: "scanner"})
	got := slices.Concat(features[0][:3], features[5][:3])
	// neuroCombat stops iterating at a change of 1e-4.
	want := []float64{3.1840299, 1.1492575, 2.4512581, 46.341044, 60.7314566, 40.9138215}
	if floats.Distance(got, want, math.Inf(1)) > 1e-4 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestARowIsPreparedWithoutTheOtherRows(t *testing.T) {
	ctx, d := t.Context(), table(90, 6, alternate, wave)
	m := must(Train(ctx, must(d.Except("scanner", "s2")), Prepare{Harmonise: "scanner", MaxCorrelation: 0.9}, lda))
	together := must(m.Score(ctx, d))
	for i := range 6 {
		if alone := must(m.Score(ctx, d.Subset([]int{i}))).Value[0]; math.Abs(alone-together.Value[i]) > 1e-12 {
			t.Errorf("row %d scores %v alone, and %v with the others", i, alone, together.Value[i])
		}
	}
	if got := must(must(m.Prepared(ctx, d)).Column("x1")); got[2] != wave(2, 0) || got[1] == wave(1, 0) {
		t.Errorf("only the known scanners should change, but the values are %v", got[:3])
	}
	if !strings.Contains(strings.Join(together.Notes, ""), "not harmonised") || together.Seen[2] || !together.Seen[1] {
		t.Errorf("the notes are %q, and the seen rows %v", together.Notes, together.Seen[:3])
	}
}

// The scanners differ in their values and in prevalence, and nothing else tells the classes apart.
func TestHarmonisingRemovesAScannersFalseSignal(t *testing.T) {
	ctx, random := t.Context(), seed.New(1, "scanners")
	class := func(i int) int { return int(random.Float64() + 0.2 + 0.3*float64(i%3)) }
	d := table(600, 10, class, func(i, j int) float64 { return random.NormFloat64() + float64(i%3*(j%4)) })
	area := func(trainer data.Trainer) float64 {
		return new(roc.Ranker).AUC(must(validate.CrossValidate(ctx, d, trainer, validate.CV{})).Value, d.Truth())
	}
	raw, harmonised := area(lda), area(must(New(Prepare{Harmonise: "scanner"}, lda)))
	if raw < 0.7 || harmonised > 0.57 {
		t.Errorf("the AUC is %v, and %v after harmonising", raw, harmonised)
	}
}

func TestComBatLeavesWhatItShould(t *testing.T) {
	value := func(i, j int) float64 {
		if i == 0 && j == 4 {
			return 1e6
		}
		return []float64{float64(i / 7 % 2), 7, math.NaN(), wave(i, j), wave(i, j), wave(i, j)}[j]
	}
	d := table(90, 6, alternate, value)
	features := prepared(t, d, d, Prepare{Harmonise: "scanner", Leave: []string{"x4"}})
	for _, j := range []int{0, 1, 3} {
		if !slices.Equal(features[j], d.Parts().Features[j]) {
			t.Errorf("feature %d changed", j)
		}
	}
	if sd := stat.StdDev(features[4][1:], nil); sd > 10 {
		t.Errorf("a wild value spread the others to an SD of %v", sd)
	}
}

func TestTheFilterKeepsTheFirstOfCorrelatedFeatures(t *testing.T) {
	random := seed.New(1, "filter")
	var first float64
	d := table(200, 6, alternate, func(_, j int) float64 {
		if j == 0 {
			first = random.NormFloat64()
		}
		opposite := 0.1*random.NormFloat64() - first
		return []float64{first, 7, opposite, random.NormFloat64(), math.Exp(4 * first), first}[j]
	})
	for correlation, want := range map[string][]string{"pearson": {"x1", "x4", "x5"}, "spearman": {"x1", "x4"}} {
		m := must(Train(t.Context(), d, Prepare{MaxCorrelation: 0.9, Correlation: correlation}, lda))
		if !slices.Equal(m.Names(), want) {
			t.Errorf("%s keeps %v, want %v", correlation, m.Names(), want)
		}
	}
}

func TestRefusals(t *testing.T) {
	ctx, d := t.Context(), table(30, 3, alternate, wave)
	failure := func(_ any, err error) error { return err }
	bare := must(data.FromRows(d.Rows(), d.Truth()))
	for want, err := range map[string]error{
		"no step":        failure(New(Prepare{}, lda)),
		"MaxCorrelation": failure(New(Prepare{MaxCorrelation: 90}, lda)),
		"scanner":        failure(Train(ctx, d, Prepare{Harmonise: "scaner"}, lda)),
		"cannot be":      failure(Train(ctx, d, Prepare{Harmonise: "x1"}, lda)),
		"Keep":           failure(must(Train(ctx, d, Prepare{Harmonise: "scanner"}, lda)).Score(ctx, bare)),
		"empty":          failure(new(Model).Score(ctx, d)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
