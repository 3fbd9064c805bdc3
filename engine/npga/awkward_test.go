package npga

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
)

// awkward returns a few rows of tied, constant, missing, huge and tiny values.
func awkward(r *rand.Rand, classes int) *data.Dataset {
	p := data.Parts{Impute: true, Truth: make([]int, classes+r.IntN(80)*r.IntN(2))}
	for i := range p.Truth {
		p.Truth[i] = i
		if i >= classes {
			p.Truth[i] = r.IntN(classes) * r.IntN(2)
		}
	}
	for range 1 + r.IntN(4) {
		levels, scale := 1+r.IntN(3)*r.IntN(20), []float64{1, -1e100, 1e-100, 1e-300, 0x1p-52}[r.IntN(5)]
		offset, feature := float64(r.IntN(2)), make([]float64, len(p.Truth))
		for i := range feature {
			feature[i] = offset + scale*float64(r.IntN(levels))
			if r.IntN(10) == 0 {
				feature[i] = math.NaN()
			}
		}
		p.Features = append(p.Features, feature)
	}
	return must(data.New(p))
}

func TestAwkwardRowsAndSizesGiveTruePoints(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 600 {
		family, classes := []Family{Linear{}, Network{Hidden: 1 + r.IntN(3)}, Rules{}}[r.IntN(3)], 2
		o := Options{
			Method:     []string{"archive", "paper", "weighted"}[r.IntN(3)],
			Population: []int{2, 3, 33, 257}[r.IntN(4)], Generations: 1 + r.IntN(4),
		}
		if o.Method != "weighted" {
			o.Complexity = r.IntN(2) == 0
			if family != (Rules{}) {
				classes += r.IntN(2)
			}
		}
		d := awkward(r, classes)
		f, err := Train(t.Context(), d, family, o)
		if err != nil {
			t.Fatalf("%T, %+v on %v: %v", family, o, d.Rows(), err)
		}
		if !(f.Area >= 0 && f.Area <= 1) || !reflect.DeepEqual(must(f.Test(t.Context(), d)).Points, f.Points) {
			t.Fatalf("%T, %+v on %v: the area is %v, or the points are not the members'", family, o, d.Rows(), f.Area)
		}
		for _, m := range f.Members {
			if err := must(m.Score(t.Context(), d)).Check(); err != nil {
				t.Fatalf("%v on %v: %v", m, d.Rows(), err)
			}
		}
	}
}
