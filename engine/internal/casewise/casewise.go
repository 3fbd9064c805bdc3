// Package casewise estimates variances over cases, where a case may have several rows,
// and widens them for a cross-validation's training and for the spread between its sites.
package casewise

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// Cases groups some rows.
type Cases struct {
	Count int
	of    []int // nil when every row is its own case
	class []int // of each case
}

// Group groups rows by their IDs. With nil IDs, every row is its own case.
func Group(ids []string, truth []int) Cases {
	if ids != nil {
		if cases := data.GroupCases(ids, truth); len(cases.Class) < len(truth) {
			return Cases{Count: len(cases.Class), of: cases.Of, class: cases.Class}
		}
	}
	return Cases{Count: len(truth), class: truth}
}

// Clustered reports whether some case has several rows.
func (c Cases) Clustered() bool { return c.of != nil }

// Of returns a row's case.
func (c Cases) Of(row int) int {
	if c.of == nil {
		return row
	}
	return c.of[row]
}

// Class returns the highest class among a case's rows.
func (c Cases) Class(number int) int { return c.class[number] }

// Sums adds up one value per row by case. It may return its argument.
func (c Cases) Sums(values []float64) []float64 {
	if c.of == nil {
		return values
	}
	sums := make([]float64, c.Count)
	for row, x := range values {
		sums[c.of[row]] += x
	}
	return sums
}

// Variance returns a statistic's variance from each row's influence on it. The
// influences must add up to zero. It is NaN for a single case.
func (c Cases) Variance(influence []float64) float64 {
	squares := 0.0
	for _, x := range c.Sums(influence) {
		squares += x * x
	}
	return squares * Bessel(c.Count)
}

// Quantile returns an interval's margin of error, in standard errors: by Student's t
// where cases have several rows, and otherwise by the normal distribution.
func (c Cases) Quantile(level float64) float64 { return dist.TQuantile((1+level)/2, c.Freedom()) }

// Freedom returns the degrees of freedom that Quantile uses.
func (c Cases) Freedom() float64 {
	if c.of == nil {
		return math.Inf(1)
	}
	return float64(max(c.Count-1, 1))
}

// Bessel returns n/(n-1), or NaN if n is under 2.
func Bessel(n int) float64 {
	if n < 2 {
		return math.NaN()
	}
	return float64(n) / float64(n-1)
}

// A Tally counts one case's rows, and the hits among them.
type Tally struct{ Hits, Rows int }

// Trials returns how many independent rows would give the share of hits its
// variance over cases (Rao and Scott, Biometrics 48:577, 1992). That number is
// reduced further where the variance rests on few cases (Korn and Graubard, Survey
// Methodology 24:193, 1998). It lies between the numbers of cases and of rows,
// unless a few cases hold most of the rows.
func Trials(byCase []Tally, level float64) float64 {
	var hits, rows, squaredRows float64
	cases := 0
	for _, t := range byCase {
		hits += float64(t.Hits)
		rows += float64(t.Rows)
		squaredRows += float64(t.Rows) * float64(t.Rows)
		cases += min(t.Rows, 1)
	}
	if rows == float64(cases) {
		return rows
	}
	share := hits / rows
	squares := 0.0
	for _, t := range byCase {
		residual := (float64(t.Hits) - share*float64(t.Rows)) / rows
		squares += residual * residual
	}
	ifRowsAlike := rows * rows / squaredRows // Kish's effective size, which holds if a case's rows always agree
	if cases < 2 || hits == 0 || hits == rows {
		return ifRowsAlike
	}
	trials := min(share*(1-share)/(squares*Bessel(cases)), rows)
	narrowing := dist.NormalQuantile((1+level)/2) / dist.TQuantile((1+level)/2, float64(cases-1))
	return max(trials*narrowing*narrowing, min(trials, ifRowsAlike))
}

// Method says what the intervals of some scores allow for, after the name of their method.
func (c Cases) Method(name string, s data.Scores) string {
	if c.Clustered() {
		name += ", by case"
	}
	if s.Validation != nil {
		name += ", allowing for cross-validation"
	}
	return name
}

// Widening returns the factor by which training raises a variance for a fixed classifier.
func Widening(t data.Training, fixed float64) float64 {
	if !(fixed > 0) {
		return 1
	}
	return 1 + t.Variance(fixed)/fixed
}

// TrainingFreedom is Satterthwaite's degrees of freedom for a variance that the training inflates.
// The training's part counts as having 9, as it has with ten folds; with more its tails are no shorter.
func TrainingFreedom(inflation float64) float64 {
	const ofTraining = 9
	share := 1 - 1/inflation
	return ofTraining / (share * share)
}
