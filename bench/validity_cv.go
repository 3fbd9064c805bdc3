package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func init() { register(crossValidationStudies) }

func crossValidationStudies() []Workload {
	study := func(name, about string, run func(*B)) Workload {
		return Workload{Name: "validity/" + name, About: about, Long: true, Go: run}
	}
	return []Workload{
		study("cv-lda", "cross-validated intervals and tests of a linear discriminant", func(b *B) {
			printCrossValidation(b, discriminant, 1000, discriminantDesigns())
		}),
		study("cv-logistic", "the same for logistic regression, on other designs", func(b *B) {
			printCrossValidation(b, logisticRegression, 1000, logisticDesigns())
		}),
		study("cv-network", "the same for the Bayesian network", func(b *B) {
			printCrossValidation(b, defaultNetwork, 200, networkDesigns())
		}),
		study("cv-power", "how often a cross-validated comparison finds a true gap", powerStudy),
		study("cv-sites", "intervals and tests within sites", sitesStudy),
	}
}

func discriminant(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
	return classify.TrainLDA(ctx, d)
}

func logisticRegression(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
	return classify.TrainLogistic(ctx, d, classify.Logistic{})
}

func defaultNetwork(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
	return bann.Train(ctx, d, bann.Options{})
}

// A cohort is a design of independent normal features, which share the signal equally.
type cohort struct {
	cases, positives, features int
	ideal                      float64 // the area of the best classifier
	mostRows                   int     // if above 0, a case has from 1 to so many rows, correlated by 0.7
	validate.CV
}

// atAreas repeats each design at each ideal area.
func atAreas(areas []float64, designs ...cohort) (all []cohort) {
	for _, c := range designs {
		for _, c.ideal = range areas {
			all = append(all, c)
		}
	}
	return all
}

func discriminantDesigns() []cohort {
	return atAreas([]float64{0.5, 0.6, 0.7, 0.9},
		cohort{cases: 100, positives: 50, features: 1},
		cohort{cases: 100, positives: 50, features: 3},
		cohort{cases: 100, positives: 50, features: 30},
		cohort{cases: 60, positives: 12, features: 5},
		cohort{cases: 400, positives: 200, features: 5},
		cohort{cases: 80, positives: 40, features: 5, mostRows: 5},
		cohort{cases: 100, positives: 50, features: 5, CV: validate.CV{Folds: 5}},
		cohort{cases: 40, positives: 20, features: 3, CV: validate.CV{Folds: 40}},
		cohort{cases: 100, positives: 50, features: 5, CV: validate.CV{Repeats: 5}},
	)
}

func logisticDesigns() []cohort {
	return atAreas([]float64{0.5, 0.65, 0.8},
		cohort{cases: 150, positives: 45, features: 2},
		cohort{cases: 250, positives: 100, features: 12},
		cohort{cases: 120, positives: 50, features: 4, mostRows: 3},
		cohort{cases: 90, positives: 40, features: 6, CV: validate.CV{Folds: 3}},
		cohort{cases: 70, positives: 30, features: 2, mostRows: 4, CV: validate.CV{Folds: 5, Repeats: 4}},
	)
}

func networkDesigns() []cohort {
	return atAreas([]float64{0.5, 0.8},
		cohort{cases: 80, positives: 40, features: 4, CV: validate.CV{Folds: 5}},
		cohort{cases: 50, positives: 25, features: 3, mostRows: 3, CV: validate.CV{Folds: 5}},
	)
}

// draw returns a sample with two sets of features, of which the second has the given ideal area.
func (c cohort) draw(random *rand.Rand, second float64) (sets [2]*data.Dataset) {
	const correlation = 0.7
	p := data.Parts{Features: make([][]float64, 2*c.features), Source: fmt.Sprint("drawn ", random.Int())}
	var shifts [2]float64
	for set, area := range []float64{c.ideal, second} {
		shifts[set] = distuv.UnitNormal.Quantile(area) * math.Sqrt(2/float64(c.features))
	}
	for number := range c.cases {
		class, rows := 0, 1+random.IntN(max(c.mostRows, 1))
		if number < c.positives {
			class = 1
		}
		for range rows {
			p.Truth = append(p.Truth, class)
			if c.mostRows > 0 {
				p.Case = append(p.Case, strconv.Itoa(number))
			}
		}
		for j := range p.Features {
			ofCase := shifts[j/c.features]*float64(class) + math.Sqrt(correlation)*random.NormFloat64()
			for range rows {
				p.Features[j] = append(p.Features[j], ofCase+math.Sqrt(1-correlation)*random.NormFloat64())
			}
		}
	}
	d := must(data.New(p))
	return [2]*data.Dataset{must(d.Select(d.Names()[:c.features]...)), must(d.Select(d.Names()[c.features:]...))}
}

// curves cross-validates a trainer on each set of features, with the same folds.
func (c cohort) curves(b *B, trainer data.Trainer, sets [2]*data.Dataset, run int) (curves [2]*roc.Curve) {
	c.Seed = run
	for k, d := range sets {
		curves[k] = must(roc.NewContext(b.Ctx, must(validate.CrossValidate(b.Ctx, d, trainer, c.CV)), roc.Options{}))
	}
	return curves
}

// A share counts how often something held.
type share struct{ held, trials int }

func (s *share) add(held bool) {
	if s.trials++; held {
		s.held++
	}
}

func (s share) percent() float64 { return 100 * float64(s.held) / float64(s.trials) }

func (s share) String() string { return fmt.Sprintf("%.1f", s.percent()) }

// printCrossValidation reports how often the interval holds the true area of the classifier that
// all cases train, and how often two equally good sets of features are found to differ.
func printCrossValidation(b *B, trainer data.Trainer, runs int, designs []cohort) {
	b.tableHead("cases", "positive", "features", "most rows", "folds", "repeats", "ideal AUC", "mean AUC", "true AUC",
		"coverage, %", "lower limit too high, %", "compare rejects, %")
	for _, c := range designs {
		population := cohort{cases: 10_000, positives: 5000, features: c.features, ideal: c.ideal}
		fresh := population.draw(seed.New(0, "fresh"), c.ideal)
		var covered, flattering, rejected share
		var meanArea, meanTruth float64
		for run := range runs {
			sets := c.draw(seed.New(run, fmt.Sprint(c)), c.ideal)
			curves := c.curves(b, trainer, sets, run)
			for k, curve := range curves {
				truth := 0.5
				if c.ideal != 0.5 {
					truth = must(roc.Area(must(must(trainer(b.Ctx, sets[k])).Score(b.Ctx, fresh[k]))))
				}
				covered.add(curve.Low <= truth && truth <= curve.High)
				flattering.add(curve.Low > truth)
				meanArea += curve.AUC / float64(2*runs)
				meanTruth += truth / float64(2*runs)
			}
			rejected.add(must(roc.Compare(b.Ctx, curves[0], curves[1], roc.Comparison{})).P < 0.05)
		}
		b.Printf("| %d | %d | %d | %d | %d | %d | %v | %.3f | %.3f | %v | %v | %v |",
			c.cases, c.positives, c.features, max(c.mostRows, 1), cmp.Or(c.Folds, 10), max(c.Repeats, 1),
			c.ideal, meanArea, meanTruth, covered, flattering, rejected)
	}
}

func powerStudy(b *B) {
	const runs = 2000
	b.tableHead("cases", "ideal AUCs", "mean gap", "found, %")
	// Three features of area 0.72 each, against three of 0.72, 0.68 or 0.65.
	merged := func(each float64) float64 {
		return distuv.UnitNormal.CDF(math.Sqrt(3) * distuv.UnitNormal.Quantile(each))
	}
	for _, cases := range []int{200, 600} {
		for _, each := range []float64{0.72, 0.68, 0.65} {
			c := cohort{cases: cases, positives: cases / 2, features: 3, ideal: merged(0.72)}
			var found share
			gap := 0.0
			for run := range runs {
				curves := c.curves(b, discriminant, c.draw(seed.New(run, "power"), merged(each)), run)
				d := must(roc.Compare(b.Ctx, curves[0], curves[1], roc.Comparison{}))
				found.add(d.P < 0.05)
				gap += d.Difference / runs
			}
			b.Printf("| %d | %.3f, %.3f | %.3f | %v |", cases, c.ideal, merged(each), gap, found)
		}
	}
}
