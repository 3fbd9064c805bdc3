package bann

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/property"
)

func TestAnyFeaturesGiveProbabilitiesThatSurviveSaving(t *testing.T) {
	ctx := t.Context()
	property.Check(t, func(t *rapid.T) {
		value := rapid.OneOf(rapid.Float64Range(-3, 3),
			rapid.Float64(), rapid.SampledFrom([]float64{0, -999, math.NaN()}))
		rows, classes := rapid.IntRange(3, 30).Draw(t, "rows"), rapid.IntRange(2, 3).Draw(t, "classes")
		p := data.Parts{
			Features: rapid.SliceOfN(rapid.SliceOfN(value, rows, rows), 1, 2).Draw(t, "features"),
			Impute:   true,
		}
		for i := range rows {
			p.Truth = append(p.Truth, i%classes)
		}
		d := must(data.New(p))
		n := must(Train(ctx, d, Options{
			Method: rapid.SampledFrom([]string{Sampling, Evidence}).Draw(t, "method"), Hidden: 2,
		}))
		loaded := new(Network)
		if err := loaded.UnmarshalJSON(must(n.MarshalJSON())); err != nil {
			t.Fatal(err)
		}
		before, again := must(n.Score(ctx, d)), must(loaded.Score(ctx, d))
		for i, row := range must(n.Posterior(ctx, d)) {
			sum := 0.0
			for _, share := range row {
				sum += math.Abs(share)
			}
			if !(math.Abs(sum-1) < 1e-12) || !(math.Abs(before.Value[i]-row[1]) < 1e-12) ||
				again.Value[i] != before.Value[i] {
				t.Fatalf("row %d has %v, and %v once loaded", i, row, again.Value[i])
			}
		}
	})
}
