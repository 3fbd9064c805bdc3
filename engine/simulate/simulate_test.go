package simulate

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.12g, want %.12g", what, got, want)
	}
}

func twoClassModels() []Model {
	return []Model{
		Binormal{A: 1, B: 0.5}, Binormal{D: 5, A: 0.447, B: 0.5}, Binormal{D: 3, A: 0.4, B: 1.7}, Binormal{D: 2, A: 1},
		Binormal{D: 4, B: 0.7}, Binormal{D: 3, A: 0.5, B: 0.9999}, XOR{}, XOR{Offset: 0.6, Prior: []float64{0.8, 0.2}},
		Gaussians{Mean: []float64{3, 1}, SD: []float64{2, 0.7}}, Features{Total: 6, Good: 2, AzGood: 0.7, AzRest: 0.55},
	}
}

func TestBinormalRowsHaveTheStatedMoments(t *testing.T) {
	p := must(Sample(t.Context(), Binormal{D: 2, A: 1, B: 0.5}, 40000, 1)).Parts()
	for _, feature := range p.Features {
		mean, sd := stat.MeanStdDev(feature[:20000], nil)
		near(t, "class 0's mean", mean, 0, 0.03)
		near(t, "class 0's deviation", sd, 1, 0.02)
		mean, sd = stat.MeanStdDev(feature[20000:], nil)
		near(t, "class 1's mean", mean, 2, 0.06)
		near(t, "class 1's deviation", sd, 2, 0.04)
	}
	near(t, "the correlation", stat.Correlation(p.Features[0][:20000], p.Features[1][:20000], nil), 0, 0.03)
}

func TestFeaturesHaveTheirAreas(t *testing.T) {
	d := must(Sample(t.Context(), Features{Total: 2, Good: 1, AzGood: 0.7, AzRest: 0.6}, 40000, 1))
	for name, want := range map[string]float64{"x1": 0.7, "x2": 0.6} {
		near(t, name, must(roc.New(must(d.Scores(name)), roc.Options{})).AUC, want, 0.01)
	}
}

func TestSamplesDependOnlyOnModelSizeAndSeed(t *testing.T) {
	model := Gaussians{Mean: []float64{0, -1, 1.5}, Prior: []float64{0.99, 0.005, 0.005}}
	sample := func(workers, rows, seed int) *data.Dataset {
		return must(Sample(parallel.WithWorkers(t.Context(), workers), model, rows, seed))
	}
	d := sample(1, 200000, 3)
	if !reflect.DeepEqual(d, sample(4, 200000, 3)) || !slices.Equal(d.Counts(), []int{198000, 1000, 1000}) {
		t.Errorf("workers change the rows, or the counts are wrong: %v", d.Counts())
	}
	for _, other := range []*data.Dataset{sample(1, 200000, 4), sample(1, 1000, 3)} {
		if a, b := d.Parts(), other.Parts(); a.Source == b.Source || a.Features[0][0] == b.Features[0][0] {
			t.Errorf("%s shares rows with %s", a.Source, b.Source)
		}
	}
}

// Equations 20 and 27 to 30 of Kupinski, Edwards, Giger and Metz, at k = 1/3.
func TestOneFeatureMatchesThePapersFormulas(t *testing.T) {
	const a, k = 1.0, 1.0 / 3
	for _, b := range []float64{0.5, 1.6} {
		o := must(Ideal(Binormal{A: a, B: b, Prior: []float64{0.75, 0.25}}))
		xs := []float64{-2, 0.3, 1.7}
		scores := must(o.Score(t.Context(), must(Lattice(xs))))
		for i, x := range xs {
			odds := k * b * math.Exp(-((b*x-a)*(b*x-a)-x*x)/2)
			y := odds / (1 + odds)
			near(t, "the score", scores.Value[i], y, 1e-14)
			root := math.Sqrt(a*a - 2*(b*b-1)*math.Log(y/(k*b*(1-y))))
			for class, density := range []distuv.Normal{{Sigma: 1}, {Mu: a / b, Sigma: 1 / b}} {
				want := (density.Prob((b*a-root)/(b*b-1)) + density.Prob((b*a+root)/(b*b-1))) / (y * (1 - y) * root)
				near(t, "the score's density", must(o.Density(class, []float64{y}))[0], want, 1e-9*want)
				likelihoods := must(o.Likelihood(t.Context(), must(Lattice(xs))))
				near(t, "the likelihood", likelihoods[i][class], density.Prob(x), 1e-14)
			}
		}
		low, high, _ := o.Limits()
		near(t, "the limit", low+high-math.Floor(high), 1-1/(k*b*math.Exp(a*a/(2*(b*b-1)))+1), 1e-14)
	}
	near(t, "the SNR", must(Binormal{D: 5, A: 3 / math.Sqrt(5), B: 0.5}.SNR()), 3.795, 0.001)
}

func TestExactAreas(t *testing.T) {
	for _, c := range []struct {
		model Model
		want  float64
	}{
		// By quadrature of scipy.stats.ncx2.
		{Binormal{D: 5, A: 1 / math.Sqrt(5), B: 0.5}, 0.9520306084538},
		{Binormal{D: 3, A: 0.4, B: 1.7}, 0.8137810792454},
		{Binormal{D: 2, A: 1, B: 0.99}, 0.8425666678171},
		// Φ(SNR/√2) where the variances are equal or nearly so.
		{Binormal{D: 2, A: 1}, distuv.UnitNormal.CDF(1)},
		{Binormal{D: 2, A: 1, B: 1 + 2e-8}, distuv.UnitNormal.CDF(1)},
		{Binormal{A: 30, B: 0.5}, 1},
		{Binormal{}, 0.5},
	} {
		near(t, describe(c.model), must(must(Ideal(c.model)).ROC()).AUC, c.want, 2e-8)
	}
}

func TestExactCurvesAndDensitiesMatchSimulation(t *testing.T) {
	for _, model := range twoClassModels() {
		o := must(Ideal(model))
		s := must(o.Score(t.Context(), must(Sample(t.Context(), model, 60000, 1))))
		measured := must(roc.New(s, roc.Options{}))
		near(t, describe(model)+"'s area", must(o.ROC()).AUC, measured.AUC, 4*measured.SE)
		near(t, describe(model)+"'s mean score", stat.Mean(s.Value, nil), s.Prior[1], 0.005)

		// The density ratio of a posterior probability is its own likelihood ratio.
		y := []float64{0.55, 0.6, 0.65}
		normal, abnormal := must(o.Density(0, y)), must(o.Density(1, y))
		near(t, describe(model)+"'s density ratio", abnormal[1], normal[1]*1.5*s.Prior[0]/s.Prior[1], 1e-5)
		inside := 0.0
		for i, p := range s.Value {
			if s.Truth[i] == 1 && p > y[0] && p < y[2] {
				inside += 1 / (60000 * s.Prior[1])
			}
		}
		near(t, describe(model)+"'s density", (abnormal[0]+4*abnormal[1]+abnormal[2])/60, inside, 0.01)
	}
}

func TestThreeClassRatiosIgnoreThePrior(t *testing.T) {
	o := must(Ideal(Gaussians{
		Mean: []float64{0, -1, 1.5}, SD: []float64{1, 0.5, 2.5}, Prior: []float64{0.9, 0.07, 0.03},
	}))
	got, reference := must(o.LogLR(t.Context(), must(Lattice([]float64{30}))))[0], distuv.UnitNormal.LogProb(30)
	for k, class := range []distuv.Normal{{Sigma: 1}, {Mu: -1, Sigma: 0.5}, {Mu: 1.5, Sigma: 2.5}} {
		near(t, "LogLR", got[k], class.LogProb(30)-reference, 1e-9)
	}
}

func TestBadModelsNameTheField(t *testing.T) {
	for want, model := range map[string]Model{
		"nil": (*XOR)(nil), "D is": Binormal{D: -1}, "B is": Binormal{B: -1}, "A is": Binormal{A: math.NaN()},
		"Offset":     XOR{Offset: -1},
		"Mean has 0": Gaussians{}, "SD has 1": Gaussians{Mean: []float64{0, 1}, SD: []float64{1}}, "Total": Features{},
		"AzGood": Features{Total: 2, Good: 1}, "add up to": XOR{Prior: []float64{0.5, 0.2}},
		"1 shares": XOR{Prior: []float64{0.5}},
	} {
		if _, err := Sample(t.Context(), model, 10, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
