// Package wild finds the values, such as a mistyped one or a code of 999, that
// would decide a feature's weight in a linear fit on their own.
//
// A value is wild if it is isolated, if the feature's tail does not explain it, and
// if it matters:
//
//   - It is isolated if it is over 2.5 times as far out as the next value, as in
//     Dixon's test. A few values, or many equal ones, may be isolated together.
//   - The tail explains it if that ratio is under 10, a Pareto tail fitted to the next
//     ten values gives it a chance of over 1% (Hill's estimator), and it leaves at least
//     half of every clear gap between two class means.
//   - It matters if it adds a quarter to the variance, or moves its class's mean by
//     half a standard deviation.
//
// The result depends neither on the feature's units nor on the order of the rows.
package wild

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/scan"
)

const (
	isolated = 2.5 // the ratio of distances from which a value is suspect
	absurd   = 10  // and from which no tail explains it

	tailValues = 10 // that the tail is fitted to
	mostApart  = 5  // unequal values that may be wild together, at each end
	fewestRows = 8  // that can be judged
)

// Rows returns the rows whose value of a feature is wild, in order. The mean is
// that of the values. NaN is a missing value. On most features it takes one quick pass.
func Rows(values []float64, mean float64, truth []int) []int {
	if len(values) < fewestRows || bothEndsAreCrowded(values, mean) {
		return nil
	}
	var rows []int
	ends := [2]end{newEnd(values, 1), newEnd(values, -1)}
	groups := [2]group{ends[0].isolate(&ends[1], len(values)), ends[1].isolate(&ends[0], len(values))}
	if groups[0].rows == 0 && groups[1].rows == 0 {
		return nil
	}
	// Each group is judged against the rows that are in neither.
	rest := slices.Clone(values)
	members := [2][]int{groups[0].remove(rest), groups[1].remove(rest)}
	bulk := describe(rest, truth)
	for side, g := range groups {
		if g.rows > 0 && bulk.suffersFrom(g, members[side], values, truth) {
			rows = append(rows, members[side]...)
		}
	}
	slices.Sort(rows)
	return rows
}

// apartLimit is how many unequal values may be wild at one end.
func apartLimit(rows int) int { return min(1+rows/30, mostApart) }

// tieLimit is how many rows may share a wild value, as they do a code.
func tieLimit(rows int) int { return max(rows/10, apartLimit(rows)) }

// bothEndsAreCrowded is the quick proof that no value is isolated.
func bothEndsAreCrowded(values []float64, mean float64) bool {
	low, high := scan.Extremes(values)
	if !(low < high) {
		return true
	}
	lower := mean + (low-mean)/isolated
	upper := mean + (high-mean)/isolated
	// An end is crowded by more than apartLimit other values, or tieLimit ties with the extreme.
	tie := apartLimit(len(values))
	other := tieLimit(len(values))
	enough := tie * other
	below, above := 0, 0
	for block := range slices.Chunk(values, 16) {
		for _, x := range block {
			below += count(x < lower)*other - count(x == low)*(other-tie)
			above += count(x > upper)*other - count(x == high)*(other-tie)
		}
		if min(below, above) > 2*enough {
			return true
		}
	}
	return false
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// An end holds the outermost values of a feature on one side. They are multiplied
// by sign, so that further out is greater.
type end struct {
	sign    float64
	ties    int // rows that have the outermost value
	storage [1 + mostApart + tailValues]float64
	stored  int // the outermost value is stored once; the next ones follow, falling
}

func newEnd(values []float64, sign float64) end {
	low, high := scan.Extremes(values)
	e := end{sign: sign, stored: 1}
	e.storage[0] = max(sign*low, sign*high)
	floor := math.Inf(-1)
	for _, x := range values {
		x *= sign
		if !(x > floor) {
			continue
		}
		if x == e.storage[0] {
			e.ties++
			continue
		}
		e.stored = min(e.stored+1, len(e.storage))
		at := e.stored - 1
		for ; e.storage[at-1] < x; at-- {
			e.storage[at] = e.storage[at-1]
		}
		e.storage[at] = x
		if e.stored == len(e.storage) {
			floor = e.storage[e.stored-1]
		}
	}
	return e
}

// anchor returns the outermost value that is too far in to be wild itself.
func (e *end) anchor(rows int) float64 {
	if e.ties > tieLimit(rows) {
		return e.sign * e.storage[0]
	}
	return e.sign * e.storage[min(apartLimit(rows), e.stored-1)]
}

// A group is the isolated values at one end.
type group struct {
	sign, edge float64 // a value is in it if sign times the value is at least edge
	rows       int
	ratio      float64 // of the distances of edge and of the next value, from the other end
	explained  bool    // by the tail
}

// isolate returns the largest group at this end, or one of no rows.
func (e *end) isolate(other *end, rows int) group {
	if e.ties > tieLimit(rows) {
		return group{}
	}
	anchor := e.sign * other.anchor(rows)
	distance := func(at int) float64 { return e.storage[at]/2 - anchor/2 } // halves cannot overflow
	var found group
	for next := min(apartLimit(rows), e.stored-1); next > 0; next-- {
		g := group{sign: e.sign, edge: e.storage[next-1], rows: e.ties + next - 1}
		g.ratio = distance(next-1) / distance(next)
		// An indicator, or a column that is nearly all zeros, has no spread to judge by.
		last := min(next+tailValues, e.stored-1, next+rows/3)
		for last > next && !(distance(last) > 0) {
			last--
		}
		spread := distance(next) > 0 && (last-next >= min(2*g.rows, tailValues) || g.rows == 1 && g.ratio > 3*absurd)
		if !spread || !(g.ratio > isolated) || g.rows > apartLimit(rows) && g.ratio < absurd {
			continue
		}
		hill, steps := 0.0, 0
		for at := next; at < last; at++ {
			hill += math.Log(distance(at) / distance(last))
			steps += count(distance(at) > distance(at+1))
		}
		// The chance of so wide a gap, allowing for the error of the tail's index.
		chance := math.Pow(1+math.Log(g.ratio)/hill, -float64(last-next))
		coarse := 2*steps < last-next // as counts and grades are
		g.explained = g.ratio < absurd && (coarse || chance > 0.01)
		if !g.explained {
			return g
		}
		if found.rows == 0 {
			found = g
		}
	}
	return found
}

// remove replaces the group's values by NaN, and returns their rows.
func (g group) remove(values []float64) (rows []int) {
	for i, x := range values {
		if g.rows > 0 && g.sign*x >= g.edge {
			values[i] = math.NaN()
			rows = append(rows, i)
		}
	}
	return rows
}

// A bulk describes the ordinary values of a feature.
type bulk struct {
	mean, sd   float64
	rows       float64
	classRows  []float64
	classMeans []float64 // in standard units
}

func describe(values []float64, truth []int) bulk {
	classes := slices.Max(truth) + 1
	b := bulk{classRows: make([]float64, classes), classMeans: make([]float64, classes)}
	b.mean, b.sd = data.MeanAndSD(values)
	for i, x := range values {
		if k := truth[i]; !math.IsNaN(x) {
			b.rows++
			b.classRows[k]++
			b.classMeans[k] += (b.standard(x) - b.classMeans[k]) / b.classRows[k]
		}
	}
	return b
}

func (b bulk) standard(x float64) float64 { return min(max((x-b.mean)/b.sd, -1e100), 1e100) }

// suffersFrom reports whether an isolated group, in the given rows, is wild.
func (b bulk) suffersFrom(g group, rows []int, values []float64, truth []int) bool {
	shifts := make([]float64, len(b.classRows))
	members := make([]float64, len(b.classRows))
	addedVariance, equal := 0.0, true
	for _, i := range rows {
		k, z := truth[i], b.standard(values[i])
		addedVariance += z * z / b.rows
		shifts[k] += z - b.classMeans[k]
		members[k]++
		equal = equal && values[i] == values[rows[0]]
	}
	matters := addedVariance > 0.25 // of the variance of the other rows
	for k, n := range b.classRows {
		// Far values that fill a class, or all fall in one against the odds, are its mark.
		together := int(members[k]) == len(rows) && len(rows) > 2 && !equal
		if 3*members[k] > n || together && math.Pow(n/b.rows, members[k]) < 0.05 {
			return false
		}
		shifts[k] /= max(n+members[k], 1)
		matters = matters || math.Abs(shifts[k]) > 0.5
	}
	return b.sd > 0 && matters && (!g.explained || b.losesAGap(shifts))
}

// losesAGap reports whether shifting the class means halves a gap between two of them
// that is over two standard errors wide, or reverses one that is over one.
func (b bulk) losesAGap(shifts []float64) bool {
	for k := range b.classMeans {
		for m := range k {
			gap := b.classMeans[k] - b.classMeans[m]
			width := math.Abs(gap) / math.Sqrt(1/b.classRows[k]+1/b.classRows[m])
			left := (gap + shifts[k] - shifts[m]) / gap
			if width > 2 && left < 0.5 || width > 1 && left < 0 {
				return true
			}
		}
	}
	return false
}
