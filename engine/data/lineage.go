package data

import (
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Lineage is what a dataset remembers of how it was made, for the checks on leakage.
// Whatever makes one dataset from another carries it along.
type Lineage struct {
	origin     *origin  `fingerprint:"-"`
	choices    *choices `fingerprint:"-"`
	chosenWith *Seen    // the rows with which its features were chosen
	heldOut    bool     // it tests a fold, so nothing that has seen it may score it
}

// An origin is the whole table from which a dataset's rows were taken.
type origin struct {
	ids   []string
	truth []int

	once     sync.Once
	numbered bool
}

// begin starts the lineage of parts that have none, and notes features that a selection named.
func (p *Parts) begin() {
	for _, seen := range handedOut(p.Names) {
		p.Lineage.chosenWith = p.Lineage.chosenWith.Join(seen)
	}
	if p.Lineage.choices == nil {
		p.Lineage.choices = new(choices)
	}
	if p.Lineage.origin == nil && p.Case != nil {
		p.Lineage.origin = &origin{ids: p.Case, truth: p.Truth}
	}
}

// numberedInOrder reports a table whose IDs count its cases from 0 or 1, and whose classes
// come in a regular order. Two such tables agree in IDs and classes by design.
func (o *origin) numberedInOrder() bool {
	if o == nil {
		return false
	}
	o.once.Do(func() {
		classes := GroupCases(o.ids, o.truth).Class
		counted := func(id string) bool {
			prefix := strings.TrimRight(id, "0123456789")
			number, err := strconv.Atoi(id[len(prefix):])
			return err == nil && number <= len(classes)
		}
		o.numbered = Regular(classes) && !slices.ContainsFunc(o.ids, func(id string) bool { return !counted(id) })
	})
	return o.numbered
}

// Regular reports classes that are sorted, or that repeat a short pattern.
func Regular[T comparable](classes []T) bool {
	const longestPattern = 10
	for period := 2; period <= min(longestPattern, len(classes)/2); period++ {
		if slices.Equal(classes[period:], classes[:len(classes)-period]) {
			return true
		}
	}
	runs := slices.Compact(slices.Clone(classes))
	for k, class := range runs {
		if slices.Contains(runs[:k], class) {
			return false
		}
	}
	return true
}

// TrainingPart returns the rows that train a fold. A selection made from them
// says nothing about a later choice of the same features from d.
//
//cadxlab:hide
func (d *Dataset) TrainingPart(rows []int) *Dataset {
	part := d.Subset(rows)
	part.lineage.choices = &choices{outer: d.lineage.choices}
	part.lineage.heldOut = false
	return part
}

// HeldOutPart returns the rows that test a fold. A learner that has seen any of them
// refuses to score them, even from inside a classifier of the user's own.
//
//cadxlab:hide
func (d *Dataset) HeldOutPart(rows []int) *Dataset {
	part := d.Subset(rows)
	part.lineage.heldOut = true
	return part
}

// ChosenWith returns how many of d's rows took part in choosing its features.
//
//cadxlab:hide
func (d *Dataset) ChosenWith() int { return countTrue(d.lineage.chosenWith.Rows(d)) }
