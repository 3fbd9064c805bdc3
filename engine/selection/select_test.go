package selection

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func draw(model simulate.Model, rows, seed int) *data.Dataset {
	return must(simulate.Sample(context.Background(), model, rows, seed))
}

// edited returns a copy of a dataset with changed parts.
func edited(d *data.Dataset, edit func(p *data.Parts)) *data.Dataset {
	p := d.Parts()
	p.Features, p.Names = slices.Clone(p.Features), nil
	edit(&p)
	return must(data.New(p))
}

// inCases puts rows that lie a third of the table apart in one case.
func inCases(d *data.Dataset) *data.Dataset {
	return edited(d, func(p *data.Parts) {
		for i := range p.Truth {
			p.Case = append(p.Case, strconv.Itoa(i%(d.Len()/3)))
		}
	})
}

func trainLDA(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
	return classify.TrainLDA(ctx, d)
}

func trainLogistic(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
	return classify.TrainLogistic(ctx, d, classify.Logistic{})
}

var (
	methods = []string{"single", "forward", "stepwise", "ga", "paper", "exhaustive"}
	mixed   = simulate.Features{Total: 8, Good: 3, AzGood: 0.72, AzRest: 0.55, Prior: []float64{0.65, 0.35}}
)

// The matrix algebra must give what fitting each fold afresh gives.
func TestShortcutsMatchRefitting(t *testing.T) {
	correlated := edited(draw(mixed, 90, 1), func(p *data.Parts) {
		for j := 1; j < len(p.Features); j++ {
			for i, x := range p.Features[j-1] {
				p.Features[j][i] += 0.7*x + 1e3
			}
		}
	})
	for _, d := range []*data.Dataset{
		correlated, inCases(correlated), draw(mixed, 2000, 1),
		draw(simulate.Features{Total: 6, Good: 3, AzGood: 0.95}, 40, 1),
	} {
		for _, validation := range []string{"folds", "leave-one-out", "training"} {
			if d.Len() > 1000 && validation != "folds" {
				continue
			}
			for name, trainer := range map[string]data.Trainer{"lda": trainLDA, "logistic": trainLogistic} {
				o := Options{Classifier: name, Count: 4, Validation: validation, SkipEstimate: true}
				fast := must(Select(t.Context(), d, o))
				o.Classifier, o.Trainer = "", trainer
				for i, step := range must(Select(t.Context(), d, o)).History {
					got := fast.History[i]
					if got.Added != step.Added || math.Abs(got.Best-step.Best) > 1e-12 ||
						math.Abs(got.Mean-step.Mean) > 1e-12 {
						t.Errorf("%s, %s: the step is %+v, and by refitting %+v", name, validation, got, step)
					}
				}
			}
		}
	}
}

// A table too large for the caches takes other paths to the same numbers.
func TestCachesChangeNothing(t *testing.T) {
	wide := draw(simulate.Features{Total: 600, Good: 5, AzGood: 0.6}, 2000, 1)
	for _, method := range []string{"forward", "ga"} {
		r := must(Select(t.Context(), wide, Options{Method: method, Count: 3, Generations: 3, SkipEstimate: true}))
		again := must(Select(t.Context(), must(wide.Select(r.Features...)), Options{
			Method: "exhaustive", Count: 3, SkipEstimate: true,
		}))
		if math.Abs(r.Value-again.Value) > 1e-12 || math.Abs(r.Wilks-again.Wilks) > 1e-12 {
			t.Errorf("%s: the area and lambda are %v and %v, but alone %v and %v",
				method, r.Value, r.Wilks, again.Value, again.Wilks)
		}
	}
}

// The path is from R's add1 and drop1 with F tests at 0.05 and 0.1, and lambda from its manova.
func TestStepwiseMatchesR(t *testing.T) {
	var rows [][]float64
	var labels []int
	for line := range strings.FieldsSeq(string(must(os.ReadFile(sharedtest.Path(t, "data/tables/wdbc.data"))))) {
		fields, row := strings.Split(line, ","), []float64{}
		for _, field := range fields[2:] {
			row = append(row, must(strconv.ParseFloat(field, 64)))
		}
		rows = append(rows, row)
		labels = append(labels, strings.Index("BM", fields[1]))
	}
	r, path := must(Select(t.Context(), must(data.FromRows(rows, labels)), Options{Method: "stepwise"})), ""
	for _, step := range r.History {
		path += map[bool]string{true: "+", false: "-"}[step.Removed == ""] + step.Added + step.Removed
	}
	if path != "+x28+x21+x22+x24+x15+x29+x16+x11+x30+x6+x8+x27+x17-x16+x14" ||
		math.Abs(r.Wilks-0.2296890557251) > 1e-11 {
		t.Errorf("the path is %s, and lambda %v", path, r.Wilks)
	}
}

func TestEstimateIsCrossValidationOfTheWholeSelection(t *testing.T) {
	d := inCases(draw(mixed, 120, 2))
	for _, method := range methods {
		o := Options{Method: method, Count: 3, Population: 20, Generations: 5, Seed: 4}
		r := must(Select(parallel.WithWorkers(t.Context(), 5), d, o))
		o.SkipEstimate = true
		trainer := func(ctx context.Context, d *data.Dataset) (data.Classifier, error) { return Select(ctx, d, o) }
		oneWorker := parallel.WithWorkers(t.Context(), 1)
		want := must(validate.CrossValidate(oneWorker, d, trainer, validate.CV{Folds: 5, Seed: 4}))
		if !slices.Equal(r.Scores.Value, want.Value) || r.Scores.Source != want.Source ||
			r.AUC != must(roc.New(r.Scores, roc.Options{})).AUC {
			t.Errorf("%s: the estimate differs from cross-validation", method)
		}
		alone := must(Select(parallel.WithWorkers(t.Context(), 1), d, o))
		if !reflect.DeepEqual(alone.History, r.History) || !slices.Equal(alone.Features, r.Features) ||
			!math.IsNaN(alone.AUC) {
			t.Errorf("%s: chose %v, but without the estimate %v", method, r.Features, alone.Features)
		}
		total := 0
		for _, f := range r.Frequency {
			total += f.Folds
		}
		for _, features := range append(r.FoldFeatures, r.Features) {
			if len(features) > 3 || len(features) == 0 || len(features) < 3 && method != "stepwise" {
				t.Errorf("%s chose %v", method, features)
			}
		}
		if total != len(slices.Concat(r.FoldFeatures...)) {
			t.Errorf("%s: the frequencies %v do not add up to %v", method, r.Frequency, r.FoldFeatures)
		}
	}
}

func TestNoiseEstimatesOneHalf(t *testing.T) {
	const runs = 40
	var nested, apparent float64
	for seed := range runs {
		r := must(Select(t.Context(), draw(simulate.Features{Total: 500}, 100, seed), Options{Count: 5, Seed: seed}))
		nested, apparent = nested+r.AUC/runs, apparent+r.Apparent/runs
	}
	if math.Abs(nested-0.5) > 0.03 || apparent < 0.8 {
		t.Errorf("the mean AUC is %v, and the apparent one %v", nested, apparent)
	}
}

func TestCasesStayTogetherAndNoSubsetRepeats(t *testing.T) {
	d := inCases(draw(mixed, 60, 3))
	for _, method := range methods {
		var mu sync.Mutex
		fits := map[string]int{}
		trainer := func(ctx context.Context, train *data.Dataset) (data.Classifier, error) {
			c, err := trainLDA(ctx, train)
			return scorer(func(ctx context.Context, test *data.Dataset) (data.Scores, error) {
				seen := train.Parts().Case
				if train.Len() < d.Len() &&
					slices.ContainsFunc(test.Parts().Case, func(id string) bool {
						return slices.Contains(seen, id)
					}) {
					t.Errorf("%s: a case is on both sides of a fold", method)
				}
				mu.Lock()
				defer mu.Unlock()
				fits[fmt.Sprint(train.Names(), train.Parts().Row, test.Parts().Row)]++
				return c.Score(ctx, test)
			}), err
		}
		must(Select(t.Context(), d, Options{
			Method: method, Count: 2, UpTo: true, Folds: 3, OuterFolds: 2, Population: 10, Generations: 8,
			Trainer: trainer,
		}))
		for fit, count := range fits {
			if count > 1 {
				t.Fatalf("%s scored %s %d times", method, fit, count)
			}
		}
	}
}

func TestSearchesFindAPairThatOnlyWorksTogether(t *testing.T) {
	d := edited(draw(simulate.Features{Total: 12, Good: 3, AzGood: 0.65}, 300, 1), func(p *data.Parts) {
		for i, class := range p.Truth {
			p.Features[9][i] = 0.05*p.Features[9][i] + p.Features[5][i] + 0.2*float64(class)
		}
	})
	for _, method := range []string{"ga", "paper", "exhaustive"} {
		r := must(Select(t.Context(), d, Options{Method: method, Count: 2}))
		if !slices.Equal(r.Features, []string{"x6", "x10"}) || r.AUC < 0.98 {
			t.Errorf("%s chose %v, with an area of %v", method, r.Features, r.AUC)
		}
	}
	xor := edited(draw(simulate.XOR{Offset: 2}, 120, 1), func(p *data.Parts) {
		p.Features = append(draw(simulate.Features{Total: 2}, 120, 1).Parts().Features, p.Features...)
	})
	network := Options{Method: "exhaustive", Classifier: "ann", Hidden: 4, Count: 2, SkipEstimate: true}
	if r := must(Select(t.Context(), xor, network)); !slices.Equal(r.Features, []string{"x3", "x4"}) {
		t.Errorf("a network chose %v", r.Features)
	}
}

func TestFreeCountFindsTheGoodFeatures(t *testing.T) {
	d := draw(simulate.Features{Total: 9, Good: 3, AzGood: 0.75}, 3000, 1)
	for _, method := range methods {
		for _, o := range []Options{{Criterion: "wilks", Enter: 0.001}, {Criterion: "auc", Penalty: 0.003}} {
			o.Method = method
			o.SkipEstimate = true
			o.Generations = 20
			got := slices.Sorted(slices.Values(must(Select(t.Context(), d, o)).Features))
			if !slices.Equal(got, []string{"x1", "x2", "x3"}) {
				t.Errorf("%s by %s chose %v", method, o.Criterion, got)
			}
		}
	}
}

func TestAwkwardFeatures(t *testing.T) {
	d := edited(draw(simulate.Features{Total: 3, Good: 2, AzGood: 0.8}, 100, 1), func(p *data.Parts) {
		copied, falling := make([]float64, 100), p.Features[1]
		for i, x := range p.Features[0] {
			copied[i], falling[i] = 1e9*x+1e10, -falling[i]
		}
		p.Impute, p.Features[2][7] = true, math.NaN()
		p.Features = append([][]float64{slices.Repeat([]float64{0.1}, 100), copied}, p.Features...)
	})
	for _, method := range methods {
		for _, classifier := range []string{"lda", "logistic"} {
			o := Options{Method: method, Classifier: classifier, Count: 3, Generations: 5}
			r := must(Select(t.Context(), d, o))
			twice := slices.Contains(r.Features, "x2") && slices.Contains(r.Features, "x3")
			if slices.Contains(r.Features, "x1") || !slices.Contains(r.Features, "x4") || twice && method != "single" ||
				!(r.AUC > 0.8) {
				t.Errorf("%s with %s chose %v, with an area of %v", method, classifier, r.Features, r.AUC)
			}
			o.Count = 5
			if !(must(Select(t.Context(), d, o)).AUC > 0.8) {
				t.Errorf("%s with %s fails on all features", method, classifier)
			}
		}
	}
	perfect := edited(d, func(p *data.Parts) {
		p.Features[0] = append(make([]float64, 50), slices.Repeat([]float64{1}, 50)...)
	})
	for _, method := range methods {
		for _, criterion := range []string{"auc", "binormal", "wilks"} {
			r := must(Select(t.Context(), perfect, Options{Method: method, Criterion: criterion}))
			if !slices.Equal(r.Features, []string{"x1"}) || r.AUC != 1 {
				t.Errorf("%s by %s chose %v beside a perfect feature, with an area of %v",
					method, criterion, r.Features, r.AUC)
			}
		}
	}
}

func TestBinormalCriterionIsTheFittedArea(t *testing.T) {
	d := edited(draw(mixed, 150, 1), func(p *data.Parts) { p.Features[7] = make([]float64, 150) })
	for _, classifier := range []string{"lda", "logistic"} {
		r := must(Select(t.Context(), d, Options{
			Classifier: classifier, Count: 2, Criterion: "binormal", Validation: "training",
			SkipEstimate: true,
		}))
		want := must(must(roc.New(must(r.Score(t.Context(), d)), roc.Options{})).Binormal(t.Context())).AUC
		if math.Abs(r.Value-want) > 1e-9 || r.Value == r.Apparent || math.IsNaN(r.History[0].Mean) {
			t.Errorf("%s: the criterion is %v, want %v; the history is %v", classifier, r.Value, want, r.History)
		}
	}
}

func TestBayesianNetworkFindsAChangeOfSpread(t *testing.T) {
	d := edited(draw(simulate.Features{Total: 3}, 120, 1), func(p *data.Parts) {
		for i, class := range p.Truth {
			p.Features[1][i] *= 1 + 4*float64(class)
		}
	})
	r := must(Select(t.Context(), d, Options{Classifier: "bann", Count: 1, Folds: 2, OuterFolds: 2}))
	if !slices.Equal(r.Features, []string{"x2"}) || r.AUC < 0.75 {
		t.Errorf("chose %v, with an area of %v", r.Features, r.AUC)
	}
}

func TestBareScoresGetTheRowsIdentity(t *testing.T) {
	d := inCases(draw(mixed, 60, 1))
	firstFeature := scorer(func(_ context.Context, d *data.Dataset) (data.Scores, error) {
		return data.Scores{Value: d.Parts().Features[0]}, nil
	})
	trainer := func(context.Context, *data.Dataset) (data.Classifier, error) { return firstFeature, nil }
	r := must(Select(t.Context(), d, Options{Count: 1, Trainer: trainer}))
	if got, want := must(r.Score(t.Context(), d)), must(d.Scores(r.Features[0])); !reflect.DeepEqual(got, want) {
		t.Errorf("the scores are %+v, want %+v", got, want)
	}
}

func TestInterruptStopsEverySearch(t *testing.T) {
	for _, method := range methods {
		ctx, cancel := context.WithCancel(parallel.WithWorkers(t.Context(), 1))
		calls := 0
		interrupting := func(_ context.Context, d *data.Dataset) (data.Classifier, error) {
			calls++
			if calls == 4 {
				cancel()
			}
			return trainLDA(t.Context(), d)
		}
		_, err := Select(ctx, draw(mixed, 60, 1), Options{
			Method: method, Criterion: "auc", Count: 3, Trainer: interrupting,
		})
		if cancel(); !errors.Is(err, context.Canceled) || calls != 4 {
			t.Errorf("%s trained %d times, and gave %v", method, calls, err)
		}
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	d := draw(simulate.Features{Total: 71}, 40, 1)
	for want, o := range map[string]Options{
		"Count is 72":         {Count: 72},
		"Count is -1":         {Count: -1},
		"74473879480 subsets": {Method: "exhaustive", Count: 9},
		`mean "forward"`:      {Method: "foward"},
		`mean "logistic"`:     {Classifier: "logistc"},
		"unknown Criterion":   {Criterion: "az"},
		"unknown Validation":  {Validation: "none"},
		"Folds is 41":         {Folds: 41},
		"OuterFolds is 1":     {OuterFolds: 1},
		"Mutation is 5":       {Mutation: 5},
		"Crossover is -1":     {Crossover: -1},
		"Enter is 0.2":        {Enter: 0.2, Remove: 0.1},
		"Enter is 3.84":       {Enter: 3.84},
		"Remove is -1":        {Remove: -1},
		"Penalty is 2":        {Penalty: 2},
		"both set":            {Classifier: "lda", Trainer: trainLDA},
		"returned nil": {
			Trainer: func(context.Context, *data.Dataset) (data.Classifier, error) { return nil, nil },
		},
	} {
		if _, err := Select(t.Context(), d, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	for want, d := range map[string]*data.Dataset{
		"is empty":      nil,
		"two classes":   draw(simulate.Gaussians{Mean: []float64{0, 1, 2}}, 30, 1),
		"too few cases": d.Subset([]int{0, 1, 2, 3, 4, 5, 39}),
	} {
		if _, err := Select(t.Context(), d, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// The log-odds of a discriminant of one feature are linear in that feature.
func TestFoldFeaturesAreThoseThatScoredEachFold(t *testing.T) {
	d := draw(simulate.Features{Total: 40}, 60, 1)
	r := must(Select(t.Context(), d, Options{Count: 1}))
	for fold, features := range r.FoldFeatures {
		var values, logOdds []float64
		for row, x := range must(d.Column(features[0])) {
			if r.Scores.Validation.Fold[row] == fold {
				values = append(values, x)
				logOdds = append(logOdds, r.Scores.Logits()[row])
			}
		}
		if correlation := stat.Correlation(values, logOdds, nil); math.Abs(correlation) < 1-1e-9 {
			t.Errorf("fold %d has a correlation of %v with %s", fold, correlation, features[0])
		}
	}
}
