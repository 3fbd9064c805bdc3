package selection

import (
	"math"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

func TestAWildValueDoesNotHideAFeatureFromTheSearch(t *testing.T) {
	ctx := t.Context()
	clean := must(simulate.Sample(ctx, simulate.Features{Total: 6, Good: 1, AzGood: 0.9}, 200, 1))
	for _, classifier := range []string{"lda", "logistic"} {
		options := Options{Classifier: classifier, Count: 1}
		want := must(Select(ctx, clean, options))
		rows := clean.Rows()
		rows[slices.Index(clean.Truth(), 0)][slices.Index(clean.Names(), want.Features[0])] = 999
		got := must(Select(ctx, must(data.New(withRows(clean, rows))), options))
		if got.Features[0] != want.Features[0] || math.Abs(got.AUC-want.AUC) > 0.02 {
			t.Errorf("%s chose %v with an AUC of %v, want %v and %v",
				classifier, got.Features, got.AUC, want.Features, want.AUC)
		}
	}
}

func withRows(d *data.Dataset, rows [][]float64) data.Parts {
	p := must(data.FromRows(rows, d.Truth())).Parts()
	p.Names = d.Names()
	return p
}
