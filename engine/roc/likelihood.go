package roc

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// categories count each class's rows between thresholds, from the highest scores down.
type categories [][2]float64

func (t categories) totals() (totals [2]float64) {
	for _, counts := range t {
		totals[0] += counts[0]
		totals[1] += counts[1]
	}
	return totals
}

// A cumulative is a class's FPF or TPF at a cut, with its first and second derivatives by the
// cut z and by a and b. The fraction is whole + part, which keeps both tails accurate.
type cumulative struct {
	whole, part float64
	z, a, b     float64
	zz, za, zb  float64
	aa, ab, bb  float64
}

func (j *cumulative) set(terms []term, class int, a, z float64) {
	*j = cumulative{}
	for i := range terms {
		t := &terms[i]
		u := a*t.g + t.slope*z
		j.whole += float64(one(u > 0) - one(t.sign < 0))
		if math.Abs(u) > 38 { // the normal density underflows
			continue
		}
		tail := dist.Normal(-math.Abs(u))
		if u > 0 {
			tail = -tail
		}
		// The chain rule, from the first and second derivatives of Φ(u).
		first := dist.Density(u)
		second := -u * first
		byB := a*t.dg + float64(class)*z // the derivative of u
		j.part += tail
		j.z += first * t.slope
		j.a += first * t.g
		j.b += first * byB
		j.zz += second * t.slope * t.slope
		j.za += second * t.slope * t.g
		j.zb += second*t.slope*byB + first*float64(class)
		j.aa += second * t.g * t.g
		j.ab += second*t.g*byB + first*t.dg
		j.bb += second*byB*byB + first*a*t.ddg
	}
}

// eachCategory calls visit with the cumulative fractions on either side of each category, and its probability.
func (m model) eachCategory(class int, cuts []float64, visit func(k int, before, after *cumulative, p float64)) {
	terms, count := m.terms(class)
	before := new(cumulative)
	after := new(cumulative)
	for k := 0; k <= len(cuts); k++ {
		if k < len(cuts) {
			after.set(terms[:count], class, m.a, cuts[k])
		} else {
			*after = cumulative{whole: 1}
		}
		visit(k, before, after, (after.whole-before.whole)+(after.part-before.part))
		before, after = after, before
	}
}
