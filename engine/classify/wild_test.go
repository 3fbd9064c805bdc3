package classify

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

var linearTrainers = map[string]func(context.Context, *data.Dataset) (*Linear, error){
	"lda": TrainLDA,
	"logistic": func(ctx context.Context, d *data.Dataset) (*Linear, error) {
		return TrainLogistic(ctx, d, Logistic{})
	},
	"lasso": func(ctx context.Context, d *data.Dataset) (*Linear, error) {
		return TrainLogistic(ctx, d, Logistic{Penalty: "lasso"})
	},
}

// withValue returns a copy of d with one value changed.
func withValue(d *data.Dataset, row, feature int, value float64) *data.Dataset {
	rows := d.Rows()
	rows[row][feature] = value
	return must(data.FromRows(rows, d.Truth()))
}

func TestOneWildValueLeavesTheFitToTheOtherRows(t *testing.T) {
	ctx, population := t.Context(), simulate.Binormal{D: 3, A: 1.5}
	clean, test := must(simulate.Sample(ctx, population, 200, 1)), must(simulate.Sample(ctx, population, 1000, 2))
	others := clean.Subset(clean.Parts().Row[1:])
	for name, train := range linearTrainers {
		want := must(train(ctx, others))
		for _, value := range []float64{99, 300, 999, 1e12, 1e300} {
			got := must(train(ctx, withValue(clean, 0, 0, value)))
			near(t, name, must(got.Coefficients(1)), must(want.Coefficients(1)), 1e-6)
			s := must(got.Score(ctx, test))
			named := len(s.Notes) == 1 && strings.Contains(s.Notes[0], `"x1"`)
			if !named || new(roc.Ranker).AUC(s.Value, s.Truth) < 0.8 {
				t.Errorf("%s with %v has the notes %q", name, value, s.Notes)
			}
		}
	}
}

func TestARowThatWasLeftOutStillCountsAsSeen(t *testing.T) {
	d := withValue(must(simulate.Sample(t.Context(), simulate.Binormal{A: 1.5}, 100, 1)), 0, 0, 999)
	s := must(must(TrainLDA(t.Context(), d)).Score(t.Context(), d))
	if s.Seen == nil || slices.Contains(s.Seen, false) {
		t.Errorf("the seen rows are %v", s.Seen)
	}
}

// On a wide table the value reads as missing, and the feature keeps its direction.
func TestAWildValueDoesNotHideTheOnlyGoodFeature(t *testing.T) {
	ctx := t.Context()
	wide := must(simulate.Sample(ctx, simulate.Features{Total: 120, Good: 1, AzGood: 0.97}, 100, 1))
	for name, train := range linearTrainers {
		want := must(must(train(ctx, wide)).Standardised(1))
		good := slices.Index(want, slices.Max(want))
		got := must(must(train(ctx, withValue(wide, slices.Index(wide.Truth(), 0), good, 999))).Standardised(1))
		if math.Abs(got[good]/want[good]-1) > 0.5 {
			t.Errorf("%s: the weight is %v, and %v on the clean table", name, got[good], want[good])
		}
	}
}

// These tables have long tails: the highest ndka is five times the next.
func TestSkewedRealTablesKeepTheTextbookFit(t *testing.T) {
	ctx := t.Context()
	options := table.Options{Truth: "outcome", Positive: "Poor", Features: []string{"age", "s100b", "ndka"}}
	asah := must(table.Load(ctx, sharedtest.Path(t, "data/roc/asah.csv"), options))
	near(t, "against R's glm, the coefficients", must(must(TrainLogistic(ctx, asah, Logistic{})).Coefficients(1)),
		[]float64{-3.45858262920, 0.02202193604, 5.04661954132, 0.03130863278}, 1e-6)
	near(t, "against R's lda, the scores", must(must(TrainLDA(ctx, asah)).Score(ctx, asah)).Value[:2],
		[]float64{0.2179098913, 0.2005028618}, 1e-8)
	if note := must(TrainLDA(ctx, must(table.Example(ctx, "wdbc")))).Note; note != "" {
		t.Errorf("the Wisconsin table has the note %q", note)
	}
}
