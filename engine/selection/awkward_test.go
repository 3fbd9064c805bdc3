package selection

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
)

// Tiny tables of tied, constant, missing, huge and tiny values give a result or say that cases are too few.
func TestAwkwardTablesGiveAResultOrTheCause(t *testing.T) {
	r, results := rand.New(rand.NewPCG(5, 6)), 0
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	for range 600 {
		p, grouped := data.Parts{Impute: true, Truth: make([]int, 2+r.IntN(20))}, r.IntN(2) == 0
		for i := range p.Truth {
			p.Truth[i] = i % 2
			if grouped {
				p.Case = append(p.Case, strconv.Itoa(r.IntN(12)))
			}
		}
		for range 1 + r.IntN(6) {
			levels := 1 + r.IntN(3)*r.IntN(20)
			scale := []float64{1, -1e100, 1e-100}[r.IntN(3)]
			feature := make([]float64, len(p.Truth))
			for i := range feature {
				feature[i] = scale * float64(r.IntN(levels))
				if r.IntN(10) == 0 {
					feature[i] = math.NaN()
				}
			}
			p.Features = append(p.Features, feature)
		}
		o := Options{
			Method: pick(methods...), Classifier: pick("lda", "lda", "logistic"),
			Criterion:  pick("auc", "wilks", "binormal"),
			Validation: pick("", "leave-one-out", "training"), Count: r.IntN(len(p.Features) + 1),
			Population: 2 + r.IntN(4), Generations: 2,
		}
		got, err := Select(t.Context(), must(data.New(p)), o)
		if err != nil {
			if !strings.Contains(err.Error(), "cases") {
				t.Fatalf("%+v on %+v: %v", o, p, err)
			}
			continue
		}
		results++
		for _, features := range append(got.FoldFeatures, got.Features) {
			if len(features) == 0 || o.Count > 0 && len(features) > o.Count ||
				len(slices.Compact(slices.Sorted(slices.Values(features)))) != len(features) {
				t.Fatalf("%+v on %+v chose %v", o, p, features)
			}
		}
		for _, figure := range []float64{got.AUC, got.Apparent, got.Value, got.Wilks} {
			if !(figure >= 0 && figure <= 1) {
				t.Fatalf("%+v on %+v gave %+v", o, p, got)
			}
		}
	}
	if results < 400 {
		t.Errorf("only %d tables gave a result", results)
	}
}
