package explain

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/classifiers"
	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/model"
	"github.com/cadxlab/cadxlab/engine/pipeline"
	"github.com/cadxlab/cadxlab/engine/trees"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// study has a feature that tells the classes apart, a noisy copy of it, skewed noise with
// gaps, plain noise and a constant.
func study(rows, classes int) *data.Dataset {
	p := data.Parts{Names: []string{"signal", "copy", "skewed", "noise", "constant"}, Impute: true}
	p.Features = make([][]float64, len(p.Names))
	random := seed.New(1, "study")
	for i := range rows {
		signal, skewed := random.NormFloat64()+2*float64(i%classes), math.Exp(2*random.NormFloat64())
		if i%11 == 3 {
			skewed = math.NaN()
		}
		for j, x := range []float64{signal, 0.2*random.NormFloat64() - signal, skewed, random.NormFloat64(), 7} {
			p.Features[j] = append(p.Features[j], x)
		}
		p.Truth = append(p.Truth, i%classes)
	}
	return must(data.New(p))
}

// opaque hides what kind of classifier it holds.
type opaque struct{ data.Classifier }

// unsettled returns the parts as the method gives them, before they are made to add up.
func unsettled(ctx context.Context, c data.Classifier, d *data.Dataset, options Options) *Explanation {
	must(0, options.check(c, d))
	rows := must(newSample(ctx, c, d, options))
	e := &Explanation{Scores: rows.onScale(options.Scale)}
	for range d.Len() {
		e.Parts = append(e.Parts, make([]float64, len(rows.names)))
	}
	must(0, e.compare(ctx, c, rows, methodFor(rows), options))
	return e
}

func TestPartsAddUpToTheScore(t *testing.T) {
	ctx := t.Context()
	for _, classes := range []int{2, 3} {
		d, models := study(70, classes), map[string]data.Classifier{}
		for _, name := range []string{"lda", "lasso", "forest", "boosting", "ann", "bann"} {
			settings := classifiers.Settings{Quick: name != "bann", Hidden: 2}
			models[name] = must(must(classifiers.Trainer(name, settings))(ctx, d))
		}
		models["evidence"] = must(bann.Train(ctx, d, bann.Options{Method: bann.Evidence, Hidden: 2}))
		models["own"] = opaque{models["boosting"]}
		models["pipeline"] = must(pipeline.Train(ctx, d, pipeline.Prepare{MaxCorrelation: 0.9},
			must(classifiers.Trainer("lda", classifiers.Settings{}))))
		for name, c := range models {
			for _, options := range []Options{{}, {Class: "0"}, {Scale: "log-odds"}} {
				options.References = 4
				e := unsettled(ctx, c, d, options)
				for i, parts := range e.Parts {
					// Networks are explained in float32, which shows most in the huge weights of one with no Decay.
					rounding := cmp.Or(map[string]float64{"bann": 1e-5, "evidence": 1e-5, "ann": 1e-3}[name], 1e-9)
					tolerance := rounding * max(1, floats.Norm(parts, 1))
					if got := e.Baseline + floats.Sum(parts); !(math.Abs(got-e.Scores[i]) < tolerance) {
						t.Fatalf("%s, %d classes, %+v: row %d adds up to %v, not %v",
							name, classes, options, i, got, e.Scores[i])
					}
				}
			}
			e := must(Explain(ctx, c, d, Options{References: 20}))
			if got := e.Baseline + floats.Sum(e.Parts[5]); math.Abs(got-must(c.Score(ctx, d)).Value[5]) > 1e-12 {
				t.Errorf("%s, %d classes: row 5 adds up to %v", name, classes, got)
			}
			if j := slices.Index(e.Features, "constant"); e.Top(1)[0] != "signal" || j >= 0 && e.Importance[j] != 0 {
				t.Errorf("%s, %d classes: the groups are %v", name, classes, e.Groups)
			}
		}
	}
}

func TestALinearPartIsTheCoefficientTimesTheDistanceFromTheMean(t *testing.T) {
	ctx, d := t.Context(), must(study(600, 2).Select("signal", "copy", "noise"))
	l := must(classify.TrainLogistic(ctx, d, classify.Logistic{}))
	for name, c := range map[string]data.Classifier{"exact": l, "sampled": opaque{l}} {
		e := must(Explain(ctx, c, d.Subset([]int{4}), Options{Scale: "log-odds", Reference: d, References: 600}))
		for j, feature := range d.Parts().Features {
			want := must(l.Coefficients(1))[1+j] * (feature[4] - floats.Sum(feature)/600)
			if math.Abs(e.Parts[0][j]-want) > 1e-9 {
				t.Errorf("%s: part %d is %v, want %v", name, j, e.Parts[0][j], want)
			}
		}
		if want := []string{"signal", "copy"}; !slices.Equal(e.Groups[0].Features, want) {
			t.Errorf("%s: the groups are %v", name, e.Groups)
		}
	}
}

// shapley applies the definition, over every mixture of a row and a reference row.
func shapley(ctx context.Context, m model.Model, row, reference []float64) []float64 {
	width := len(row)
	p := data.Parts{Names: m.Names(), Features: make([][]float64, width), Truth: make([]int, 1<<width), Impute: true}
	for set := range p.Truth {
		for j := range width {
			p.Features[j] = append(p.Features[j], [2]float64{reference[j], row[j]}[set>>j&1])
		}
	}
	scores, values := must(m.Score(ctx, must(data.New(p)))).Value, make([]float64, width)
	for set := range scores {
		size := float64(bits.OnesCount(uint(set)))
		for j := range width {
			if set>>j&1 == 0 {
				chance := math.Gamma(size+1) * math.Gamma(float64(width)-size) / math.Gamma(float64(width)+1)
				values[j] += chance * (scores[set|1<<j] - scores[set])
			}
		}
	}
	return values
}

func TestPartsMatchTheDefinitionOfShapleyValues(t *testing.T) {
	ctx, d := t.Context(), study(80, 2)
	forest := must(trees.TrainForest(ctx, d, trees.Forest{Trees: 20, MinLeaf: 1}))
	network := must(bann.Train(ctx, d, bann.Options{}))
	rows := d.Rows()
	for name, c := range map[string]struct {
		model     model.Model
		tolerance float64
	}{"forest": {forest, 1e-12}, "network": {network, 0.03}} {
		e := must(Explain(ctx, c.model, d.Subset([]int{3}), Options{Reference: d}))
		want := make([]float64, len(rows[0]))
		for _, reference := range rows {
			floats.AddScaled(want, 1.0/80, shapley(ctx, c.model, rows[3], reference))
		}
		if !floats.EqualApprox(e.Parts[0], want, c.tolerance) {
			t.Errorf("%s: got %v, want %v", name, e.Parts[0], want)
		}
	}
}

func TestRefusals(t *testing.T) {
	ctx, d := t.Context(), study(40, 2)
	l := must(classify.TrainLDA(ctx, d))
	failure := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"Reference":   failure(Explain(ctx, l, d.Subset([]int{0}), Options{})),
		"Scale":       failure(Explain(ctx, l, d, Options{Scale: "odds"})),
		"class":       failure(Explain(ctx, l, d, Options{Class: "7"})),
		"Correlation": failure(Explain(ctx, l, d, Options{Correlation: 2})),
		"empty":       failure(Explain(ctx, new(classify.Linear), d, Options{})),
		"between 0":   failure(must(Explain(ctx, l, d, Options{})).Row(40)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	stopped, stop := context.WithCancel(ctx)
	stop()
	if _, err := Explain(stopped, l, d, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupt gave %v", err)
	}
}
