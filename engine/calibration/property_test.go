package calibration

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/property"
)

func TestBinsHoldEveryRowOnceInAnyOrder(t *testing.T) {
	ctx := t.Context()
	property.Check(t, func(t *rapid.T) {
		probability := rapid.OneOf(rapid.Float64Range(0, 1), rapid.SampledFrom([]float64{0, 0.5, 1}))
		s := data.Scores{Value: rapid.SliceOfN(probability, 1, 80).Draw(t, "chances")}
		s.Truth = rapid.SliceOfN(rapid.IntRange(0, 1), s.Len(), s.Len()).Draw(t, "truth")
		var expected, events float64
		for i, p := range s.Value {
			s.Row = append(s.Row, i)
			expected += p
			events += float64(s.Truth[i])
		}
		options := Options{Bins: rapid.IntRange(0, s.Len()).Draw(t, "bins")}
		r := must(Assess(ctx, s, options))
		for bin, count := range r.Count {
			expected -= float64(count) * r.Predicted[bin]
			events -= float64(count) * r.Observed[bin]
			if !(r.Low[bin] <= r.Observed[bin] && r.Observed[bin] <= r.High[bin]) {
				t.Fatalf("%+v", r)
			}
		}
		again := must(Assess(ctx, s.Subset(rapid.Permutation(s.Row).Draw(t, "order")), options))
		if math.Abs(expected)+math.Abs(events) > 1e-9 {
			t.Fatalf("the bins lack %v expected and %v observed events: %+v", expected, events, r)
		}
		if !slices.Equal(again.Observed, r.Observed) || math.Abs(again.LogLoss-r.LogLoss) > 1e-9 {
			t.Fatalf("%+v, and reordered %+v", r, again)
		}
	})
}
