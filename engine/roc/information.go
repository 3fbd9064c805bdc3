package roc

import (
	"math"
)

// An information is the gradient and the Fisher information of the multinomial likelihood.
// Each cut interacts only with its neighbours and with a and b. So the matrix is tridiagonal
// with a border of two, and solving takes time linear in the cuts.
type information struct {
	rows       []informationRow // rows[k+1] is for cut k; the first and last are spare
	a, b       float64          // the gradient
	aa, ab, bb float64
}

type informationRow struct {
	z            float64 // the gradient
	zz, za, zb   float64
	withPrevious float64
}

// evaluate returns the log likelihood, or -Inf for impossible cuts, and fills in
// its gradient and the observed or the expected information.
func (h *information) evaluate(t categories, m model, cuts []float64, expected bool) (sum float64) {
	rows := grown(&h.rows, len(t)+1)
	clear(rows)
	*h = information{rows: rows}
	totals := t.totals()
	for class := range 2 {
		m.eachCategory(class, cuts, func(k int, before, after *cumulative, p float64) {
			n := t[k][class]
			if n == 0 && (!expected || p < 1e-200) {
				return
			}
			if !(p > 0) {
				sum = math.Inf(-1)
				return
			}
			sum += n * math.Log(p)
			// A category adds n p'/p to the gradient, and n (p'p'/p² - p''/p) to the information.
			// In expectation the terms in p'' cancel over the categories.
			weight := n / p
			outer, curved := weight/p, weight
			if expected {
				outer, curved = totals[class]/p, 0
			}
			low := &rows[k]
			high := &rows[k+1]
			byA := after.a - before.a
			byB := after.b - before.b
			low.z -= weight * before.z
			low.zz += outer*before.z*before.z + curved*before.zz
			low.za += curved*before.za - outer*before.z*byA
			low.zb += curved*before.zb - outer*before.z*byB
			high.z += weight * after.z
			high.zz += outer*after.z*after.z - curved*after.zz
			high.za += outer*after.z*byA - curved*after.za
			high.zb += outer*after.z*byB - curved*after.zb
			high.withPrevious -= outer * before.z * after.z
			h.a += weight * byA
			h.b += weight * byB
			h.aa += outer*byA*byA - curved*(after.aa-before.aa)
			h.ab += outer*byA*byB - curved*(after.ab-before.ab)
			h.bb += outer*byB*byB - curved*(after.bb-before.bb)
		})
	}
	return sum
}

// eliminate removes the cuts by Gaussian elimination, which leaves the gradient and information of
// the profile likelihood in a and b. It returns twice the gain that moving the
// cuts alone promises, and whether their information is positive definite.
func (h *information) eliminate() (gain float64, ok bool) {
	for k := 1; k < len(h.rows)-1; k++ {
		r := &h.rows[k]
		if k > 1 {
			previous := &h.rows[k-1]
			ratio := r.withPrevious / previous.zz
			r.zz -= ratio * r.withPrevious
			r.z -= ratio * previous.z
			r.za -= ratio * previous.za
			r.zb -= ratio * previous.zb
		}
		if !(r.zz > 0) {
			return 0, false
		}
		byA := r.za / r.zz
		byB := r.zb / r.zz
		gain += r.z * r.z / r.zz
		h.a -= byA * r.z
		h.b -= byB * r.z
		h.aa -= byA * r.za
		h.ab -= byA * r.zb
		h.bb -= byB * r.zb
	}
	return gain, true
}

// solve multiplies v by the inverse of the eliminated information, over the
// free ones of a and b, and reports whether that is positive definite.
func (h *information) solve(v [2]float64, free [2]bool) (x [2]float64, ok bool) {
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

// cutMoves is back substitution: how far each cut moves when a and b move by x. A gradient of 1
// adds the cuts' own Newton step, and 0 leaves it out.
func (h *information) cutMoves(moves []float64, x [2]float64, gradient float64) {
	next := 0.0
	for k := len(moves) - 1; k >= 0; k-- {
		r := &h.rows[k+1]
		next = (gradient*r.z - r.za*x[0] - r.zb*x[1] - h.rows[k+2].withPrevious*next) / r.zz
		moves[k] = next
	}
}
