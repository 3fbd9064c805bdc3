package classify

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/property"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

func TestLinearFitsIgnoreUnitsAndTheOrderOfRows(t *testing.T) {
	ctx := t.Context()
	property.Check(t, func(t *rapid.T) {
		model := simulate.Binormal{
			D: rapid.IntRange(1, 4).Draw(t, "features"), A: rapid.Float64Range(0.1, 3).Draw(t, "a"),
		}
		d := must(simulate.Sample(ctx, model, rapid.IntRange(4, 80).Draw(t, "rows"), rapid.Int().Draw(t, "seed")))
		order := rapid.Permutation(d.Parts().Row).Draw(t, "order")
		p := d.Subset(order).Parts()
		for _, feature := range p.Features {
			unit := math.Pow10(rapid.IntRange(-12, 12).Draw(t, "unit"))
			origin := rapid.Float64Range(-1000, 1000).Draw(t, "origin")
			for i, x := range feature {
				feature[i] = (origin - x) * unit
			}
		}
		scores := func(d *data.Dataset) [2][]float64 {
			return [2][]float64{
				must(must(TrainLDA(ctx, d)).Score(ctx, d)).Value,
				must(must(TrainLogistic(ctx, d, Logistic{})).Score(ctx, d)).Value,
			}
		}
		want := scores(d)
		for method, got := range scores(must(data.New(p))) {
			for i, row := range order {
				if math.Abs(got[i]-want[method][row]) > 1e-6 {
					t.Fatalf("method %d gives row %d %v, want %v", method, row, got[i], want[method][row])
				}
			}
		}
	})
}
