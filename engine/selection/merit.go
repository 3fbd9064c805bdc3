package selection

import (
	"cmp"
)

// A merit is how good a subset is.
type merit struct {
	value     float64 // of the criterion
	penalised float64 // the criterion on a scale where higher is better, less the penalty for each feature
	wilks     float64
	redundant int // features that are constant, or linear in the others
}

// compare is positive when a is the better. A subset with no redundant feature
// beats any that has one, and Wilks' lambda settles a tie.
func (a merit) compare(b merit) int {
	return cmp.Or(
		cmp.Compare(b.redundant, a.redundant),
		cmp.Compare(a.penalised, b.penalised),
		cmp.Compare(b.wilks, a.wilks),
	)
}

// best returns the position of the first best merit.
func best(merits []merit) (at int) {
	for i, m := range merits {
		if m.compare(merits[at]) > 0 {
			at = i
		}
	}
	return at
}
