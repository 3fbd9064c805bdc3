package explain

import (
	"math"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func TestTablesAndRowsHoldTheirOwnParts(t *testing.T) {
	d := must(simulate.Sample(t.Context(), simulate.Binormal{D: 3, A: 1}, 40, 1))
	e := must(Explain(t.Context(), must(classify.TrainLDA(t.Context(), d)), d, Options{}))
	const row = 5
	parts := e.Parts[row]
	sharedtest.CheckRow(t, must(e.PartsTable()), row, map[string]float64{
		"score": e.Scores[row], "baseline": e.Baseline, "x1": parts[0], "x2": parts[1], "x3": parts[2],
	})
	sharedtest.CheckRow(t, must(e.Table()), 1, map[string]float64{"importance": e.Groups[1].Importance, "size": 1})

	breakdown := must(e.Row(row))
	for k, name := range breakdown.Features {
		sharedtest.CheckRow(t, must(breakdown.Table()), k, map[string]float64{
			"value": must(d.Column(name))[row], "part": parts[slices.Index(e.Features, name)],
		})
		if k > 0 && math.Abs(breakdown.Parts[k]) > math.Abs(breakdown.Parts[k-1]) {
			t.Errorf("the parts %v are not in order of size", breakdown.Parts)
		}
	}
}
