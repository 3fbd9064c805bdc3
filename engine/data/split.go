package data

import (
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// Cases groups rows by case. A case's class is the highest among its rows.
type Cases struct {
	Of    []int // each row's case, numbered by first appearance
	Class []int // each case's class
}

// GroupCases groups rows by their IDs. With nil IDs, every row is its own case.
func GroupCases(ids []string, truth []int) Cases {
	if ids == nil {
		return Cases{Of: column.Sequence(len(truth)), Class: truth}
	}
	groups := column.GroupText(ids)
	c := Cases{Of: make([]int, len(ids)), Class: make([]int, groups.Len())}
	for i, number := range groups.Of {
		c.Of[i] = int(number)
		c.Class[number] = max(c.Class[number], truth[i])
	}
	return c
}

// groupRows lists the rows of each group, in order of first appearance.
func groupRows(group []int) [][]int { return column.GroupInts(group).Rows() }

// Cases returns the number of cases.
func (d *Dataset) Cases() int { return len(GroupCases(d.cases, d.truth).Class) }

// shuffled lists each class's cases in random order.
func (c Cases) shuffled(seedValue int, name string) [][]int {
	var strata [][]int
	for _, number := range seed.New(seedValue, name).Perm(len(c.Class)) {
		class := c.Class[number]
		for len(strata) <= class {
			strata = append(strata, nil)
		}
		strata[class] = append(strata[class], number)
	}
	return strata
}

// Folds deals the cases of each class evenly into folds, and returns each row's fold.
func (c Cases) Folds(folds, seed int) ([]int, error) {
	if folds < 2 || folds > len(c.Class) {
		return nil, fmt.Errorf("Folds is %d, but must be between 2 and the number of cases, %d", folds, len(c.Class))
	}
	fold, dealt := make([]int, len(c.Class)), 0
	for _, stratum := range c.shuffled(seed, "folds") {
		for _, number := range stratum {
			fold[number] = dealt % folds
			dealt++
		}
	}
	return gather(fold, c.Of), nil
}

// Split returns the rows of a fraction of each class's cases, and the other
// rows. A class with two or more cases is on both sides.
func (c Cases) Split(fraction float64, seed int) (first, second []int, err error) {
	if !(fraction > 0 && fraction < 1) {
		return nil, nil, fmt.Errorf("the fraction is %v, but must be between 0 and 1", fraction)
	}
	side := make([]int, len(c.Class))
	due, given := 0.0, 0 // cases of the first part so far, so that one class's rounding is made up in the next
	for _, stratum := range c.shuffled(seed, "split") {
		due += fraction * float64(len(stratum))
		count := min(max(int(math.Round(due))-given, 0), len(stratum))
		if len(stratum) > 1 {
			count = min(max(count, 1), len(stratum)-1)
		}
		given += count
		for _, number := range stratum[count:] {
			side[number] = 1
		}
	}
	first, second = Partition(gather(side, c.Of), 1)
	if len(first) == 0 || second == nil {
		return nil, nil, fmt.Errorf("%d cases are too few to split at %v", len(c.Class), fraction)
	}
	return first, second, nil
}

// Partition returns the rows outside a fold and the rows in it.
func Partition(folds []int, fold int) (outside, inside []int) {
	size := 0
	for _, f := range folds {
		if f == fold {
			size++
		}
	}
	outside, inside = make([]int, 0, len(folds)-size), slices.Grow(inside, size)
	for i, f := range folds {
		if f == fold {
			inside = append(inside, i)
		} else {
			outside = append(outside, i)
		}
	}
	return outside, inside
}

// Split divides the cases at random, class by class. The first part gets the
// fraction, and the rows of a case stay together.
//
//	fit, held := example("wdbc").Split(0.5, 7)
func (d *Dataset) Split(fraction float64, seed int) (first, second *Dataset, err error) {
	a, b, err := GroupCases(d.cases, d.truth).Split(fraction, seed)
	if err != nil {
		return nil, nil, err
	}
	return d.Subset(a), d.Subset(b), nil
}
