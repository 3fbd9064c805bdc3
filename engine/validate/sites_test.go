package validate

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/seed"
)

var positivesAtSite = []int{6, 15, 24, 36}

const rowsAtSite = 60

// fourSites differ in prevalence, and by an offset in each of two features.
func fourSites(run int, signal float64) data.Parts {
	random := seed.New(run, "sites")
	p := data.Parts{Features: make([][]float64, 2), Kept: []data.Column{{Name: "site"}}}
	for site, positives := range positivesAtSite {
		offsets := []float64{random.NormFloat64(), random.NormFloat64()}
		for i := range rowsAtSite {
			class := min(max(positives-i, 0), 1)
			p.Truth = append(p.Truth, class)
			p.Kept[0].Text = append(p.Kept[0].Text, strconv.Itoa(site))
			for j, offset := range offsets {
				p.Features[j] = append(p.Features[j], offset+signal*float64(class)+random.NormFloat64())
			}
		}
	}
	return p
}

func TestASiteGetsItsLockedModelsProbabilities(t *testing.T) {
	d := must(data.New(fourSites(1, 1)))
	s := must(CrossValidate(t.Context(), d, discriminant, CV{By: "site"}))
	rare := must(s.Rescale(0.01))
	trainedElsewhere := must(discriminant(t.Context(), must(d.Except("site", "2"))))
	locked := must(trainedElsewhere.Score(t.Context(), must(d.Where("site", "2"))))
	for i, row := range locked.Row {
		odds := locked.Value[i] / (1 - locked.Value[i]) * locked.Prior[0] / locked.Prior[1] / 99
		if s.Value[row] != locked.Value[i] || math.Abs(rare.Value[row]-odds/(1+odds)) > 1e-12 {
			t.Fatalf("row %d scores %v and %v, want %v and %v",
				row, s.Value[row], rare.Value[row], locked.Value[i], odds/(1+odds))
		}
	}
	one := must(roc.New(s.Subset(locked.Row), roc.Options{}))
	if want := must(roc.New(locked, roc.Options{})); one.Low != want.Low || one.High != want.High {
		t.Errorf("one site gives %v, and its locked model %v", one, want)
	}
}

func TestTheAreaIsTheWeightedMeanWithinSites(t *testing.T) {
	d := must(data.New(fourSites(2, 1)))
	s := must(CrossValidate(t.Context(), d, discriminant, CV{By: "site"}))
	c, reader := must(roc.New(s, roc.Options{})), must(d.Scores("x1"))
	within := func(values []float64) float64 {
		var pairsInOrder, pairs float64 // the sites are of one size, so van Elteren's weights are their pairs
		for site, positives := range positivesAtSite {
			rows := values[site*rowsAtSite:][:rowsAtSite]
			for _, high := range rows[:positives] {
				for _, low := range rows[positives:] {
					pairs++
					if high > low {
						pairsInOrder++
					}
				}
			}
		}
		return pairsInOrder / pairs
	}
	gap := must(roc.Compare(t.Context(), must(roc.New(reader, roc.Options{})), c, roc.Comparison{}))
	whole := must(c.PartialInterval(t.Context(), 0, 1, roc.Resampling{Count: 50}))
	for name, figures := range map[string][2]float64{
		"area":         {c.AUC, within(s.Value)},
		"partial area": {whole.Value, within(s.Value)},
		"difference":   {gap.Difference, within(reader.Value) - within(s.Value)},
		"permuted area": {
			must(PermutationTest(t.Context(), d, discriminant, Permutation{Count: 1, By: "site"})).AUC, c.AUC,
		},
		"pooled area": {must(roc.New(s, roc.Options{Pooled: true})).AUC, new(roc.Ranker).AUC(s.Value, s.Truth)},
	} {
		if math.Abs(figures[0]-figures[1]) > 1e-12 {
			t.Errorf("the %s is %v, want %v", name, figures[0], figures[1])
		}
	}
	if drawn := must(c.Partial(0, 1)); math.Abs(drawn-c.AUC) > 1e-3 {
		t.Errorf("the points enclose %v, and the area is %v", drawn, c.AUC)
	}
	called := len(slices.DeleteFunc(slices.Clone(s.Value), func(p float64) bool { return p < 0.3 }))
	if p := must(c.At(0.3)); p.TP+p.FP != called {
		t.Errorf("a threshold calls %d rows, want %d", p.TP+p.FP, called)
	}
	if _, err := c.Binormal(t.Context()); err == nil || !strings.Contains(err.Error(), "Pooled") {
		t.Errorf("a fit gave %v", err)
	}
}

func TestDifferencesBetweenSitesAreNoSignal(t *testing.T) {
	const runs = 200
	excluded := 0
	for run := range runs {
		c := curveOf(t, must(data.New(fourSites(run, 0))), discriminant, CV{By: "site"})
		if c.Low > 0.5 || c.High < 0.5 {
			excluded++
		}
	}
	if excluded > runs*65/1000 {
		t.Errorf("%d of %d intervals exclude 0.5", excluded, runs)
	}
}

// Shuffling across sites would remove their differences in prevalence from the null distribution.
func TestPermutationKeepsEachSitesClasses(t *testing.T) {
	trainer := func(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
		positives := map[string]int{}
		for i, site := range must(d.Text("site")) {
			positives[site] += d.Truth()[i]
		}
		for site, got := range positives {
			if want := positivesAtSite[must(strconv.Atoi(site))]; got != want {
				t.Errorf("site %s has %d positives, want %d", site, got, want)
			}
		}
		return discriminant(ctx, d)
	}
	must(PermutationTest(t.Context(), must(data.New(fourSites(1, 1))), trainer, Permutation{Count: 3, By: "site"}))
}
