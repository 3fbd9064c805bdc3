package roc

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// categories count each class's rows between thresholds, from the highest scores down.
type categories [][2]float64

func (t categories) totals() (totals [2]float64) {
	for _, counts := range t {
		totals[0], totals[1] = totals[0]+counts[0], totals[1]+counts[1]
	}
	return totals
}

// A jet is a class's fraction at a cut, with its derivatives by the cut z and
// by a and b. The fraction is whole + part, which keeps both tails accurate.
type jet struct {
	whole, part float64
	z, a, b     float64
	zz, za, zb  float64
	aa, ab, bb  float64
}

func (j *jet) set(terms []term, class int, a, z float64) {
	*j = jet{}
	for i := range terms {
		t := &terms[i]
		u := a*t.g + t.slope*z
		j.whole += float64(one(u > 0) - one(t.sign < 0))
		if math.Abs(u) > 38 {
			continue
		}
		tail := dist.Normal(-math.Abs(u))
		if u > 0 {
			tail = -tail
		}
		first := dist.Density(u)
		second, byB := -u*first, a*t.dg+float64(class)*z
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

// eachCategory calls visit with the jets on either side of each category, and its probability.
func (m model) eachCategory(class int, cuts []float64, visit func(k int, before, after *jet, p float64)) {
	terms, count := m.terms(class)
	before, after := new(jet), new(jet)
	for k := 0; k <= len(cuts); k++ {
		if k < len(cuts) {
			after.set(terms[:count], class, m.a, cuts[k])
		} else {
			*after = jet{whole: 1}
		}
		visit(k, before, after, (after.whole-before.whole)+(after.part-before.part))
		before, after = after, before
	}
}

// An arrow is the gradient and information of the likelihood. Each cut meets
// only its neighbours and a and b, so solving takes time linear in the cuts.
type arrow struct {
	rows       []arrowRow // rows[k+1] is for cut k; the first and last are spare
	a, b       float64    // the gradient
	aa, ab, bb float64
}

type arrowRow struct {
	z            float64 // the gradient
	zz, za, zb   float64
	withPrevious float64
}

// evaluate returns the log likelihood, or -Inf for impossible cuts, and fills in
// its gradient and the observed or the expected information.
func (h *arrow) evaluate(t categories, m model, cuts []float64, expected bool) (sum float64) {
	rows := grown(&h.rows, len(t)+1)
	clear(rows)
	*h = arrow{rows: rows}
	totals := t.totals()
	for class := range 2 {
		m.eachCategory(class, cuts, func(k int, before, after *jet, p float64) {
			n := t[k][class]
			if n == 0 && (!expected || p < 1e-200) {
				return
			}
			if !(p > 0) {
				sum = math.Inf(-1)
				return
			}
			sum += n * math.Log(p)
			weight := n / p
			outer, curved := weight/p, weight
			if expected {
				outer, curved = totals[class]/p, 0
			}
			low, high, byA, byB := &rows[k], &rows[k+1], after.a-before.a, after.b-before.b
			low.z -= weight * before.z
			low.zz += outer*before.z*before.z + curved*before.zz
			low.za += curved*before.za - outer*before.z*byA
			low.zb += curved*before.zb - outer*before.z*byB
			high.z += weight * after.z
			high.zz += outer*after.z*after.z - curved*after.zz
			high.za += outer*after.z*byA - curved*after.za
			high.zb += outer*after.z*byB - curved*after.zb
			high.withPrevious -= outer * before.z * after.z
			h.a, h.b = h.a+weight*byA, h.b+weight*byB
			h.aa += outer*byA*byA - curved*(after.aa-before.aa)
			h.ab += outer*byA*byB - curved*(after.ab-before.ab)
			h.bb += outer*byB*byB - curved*(after.bb-before.bb)
		})
	}
	return sum
}

// eliminate factors the cuts out, which leaves the gradient and information of
// the profile likelihood in a and b. It returns twice the gain that moving the
// cuts alone promises, and whether their information is positive definite.
func (h *arrow) eliminate() (gain float64, ok bool) {
	for k := 1; k < len(h.rows)-1; k++ {
		r := &h.rows[k]
		if k > 1 {
			previous := &h.rows[k-1]
			ratio := r.withPrevious / previous.zz
			r.zz -= ratio * r.withPrevious
			r.z, r.za, r.zb = r.z-ratio*previous.z, r.za-ratio*previous.za, r.zb-ratio*previous.zb
		}
		if !(r.zz > 0) {
			return 0, false
		}
		byA, byB := r.za/r.zz, r.zb/r.zz
		gain += r.z * r.z / r.zz
		h.a, h.b = h.a-byA*r.z, h.b-byB*r.z
		h.aa, h.ab, h.bb = h.aa-byA*r.za, h.ab-byA*r.zb, h.bb-byB*r.zb
	}
	return gain, true
}

// solve multiplies v by the inverse of the eliminated information, over the
// free ones of a and b, and reports whether that is positive definite.
func (h *arrow) solve(v [2]float64, free [2]bool) (x [2]float64, ok bool) {
	switch {
	case free[0] && free[1]:
		det := h.aa*h.bb - h.ab*h.ab
		return [2]float64{(h.bb*v[0] - h.ab*v[1]) / det, (h.aa*v[1] - h.ab*v[0]) / det}, h.aa > 0 && det > 0
	case free[0]:
		return [2]float64{v[0] / h.aa, 0}, h.aa > 0
	case free[1]:
		return [2]float64{0, v[1] / h.bb}, h.bb > 0
	}
	return x, true
}

// follow writes how far each cut moves when a and b move by x. A gradient of 1
// adds the cuts' own Newton step, and 0 leaves it out.
func (h *arrow) follow(moves []float64, x [2]float64, gradient float64) {
	next := 0.0
	for k := len(moves) - 1; k >= 0; k-- {
		r := &h.rows[k+1]
		next = (gradient*r.z - r.za*x[0] - r.zb*x[1] - h.rows[k+2].withPrevious*next) / r.zz
		moves[k] = next
	}
}
