package selection

import (
	"math"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
)

// R's add1 gives the second, third and fourth feature these p-values, on 11, 10 and 9 degrees of freedom.
func TestAFeatureEntersAtItsPartialFTestsP(t *testing.T) {
	p := data.Parts{Features: make([][]float64, 4)}
	for i := range 14 {
		p.Truth = append(p.Truth, i%2)
		for j := 1; j <= 4; j++ {
			p.Features[j-1] = append(p.Features[j-1], math.Sin(float64(i*i*j+j))+0.4*float64(i%2*(5-j)))
		}
	}
	d := must(data.New(p))
	pValues := []float64{0.254740683856, 0.649016109071, 0.958110686418}
	for _, pValue := range pValues {
		for _, enter := range []float64{pValue - 1e-6, pValue + 1e-6} {
			entered, _ := slices.BinarySearch(pValues, enter)
			r := must(Select(t.Context(), d, Options{Method: "stepwise", Enter: enter, SkipEstimate: true}))
			if len(r.Features) != 1+entered {
				t.Errorf("Enter %v chose %v, want %d features", enter, r.Features, 1+entered)
			}
		}
	}
}
