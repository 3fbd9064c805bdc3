package validate

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/seed"
)

const defaultFolds = 10

// A plan says which rows each fold is tested and trained on.
type plan struct {
	data    *data.Dataset
	options CV
	fold    []int // of each row
	names   []string
	sites   bool      // the folds are a column's values, and not merely the cases
	shares  []float64 // of the classes in the whole set
	quota   []int     // training rows of each class; nil to train on all
}

func newPlan(d *data.Dataset, options CV) (*plan, error) {
	p := &plan{data: d, options: options}
	assign := p.assignAtRandom
	if options.By != "" {
		assign = p.assignByColumn
	}
	if err := assign(); err != nil {
		return nil, err
	}
	for _, count := range d.Counts() {
		p.shares = append(p.shares, float64(count)/float64(d.Len()))
	}
	return p, p.setQuota()
}

func (p *plan) assignAtRandom() (err error) {
	parts := p.data.Parts()
	cases := data.GroupCases(parts.Case, parts.Truth)
	folds := p.options.Folds
	if folds == 0 {
		folds = min(defaultFolds, len(cases.Class))
	}
	if p.fold, err = cases.Folds(folds, p.options.Seed); err != nil {
		return err
	}
	for fold := range folds {
		p.names = append(p.names, strconv.Itoa(fold+1))
	}
	return nil
}

func (p *plan) assignByColumn() error {
	by := p.options.By
	values, err := p.data.Text(by)
	if err != nil {
		return err
	}
	if i := slices.Index(values, ""); i >= 0 {
		return fmt.Errorf(`column %q is empty in row %d, so that row has no fold; `+
			`fill it in, or leave such rows out with Except(%[1]q, "")`, by, i+1)
	}
	p.names = slices.Compact(slices.Sorted(slices.Values(values)))
	if len(p.names) < 2 {
		return fmt.Errorf("column %q has only the value %q; By needs at least two", by, p.names[0])
	}
	if p.options.Folds != 0 && p.options.Folds != len(p.names) {
		return errors.New("set Folds or By, not both: By makes one fold for each value of its column")
	}
	ids := p.data.Parts().Case
	valueOf := map[string]string{}
	p.fold = make([]int, len(values))
	for i, value := range values {
		p.fold[i], _ = slices.BinarySearch(p.names, value)
		if ids == nil {
			continue
		}
		if other, ok := valueOf[ids[i]]; ok && other != value {
			return fmt.Errorf("case %q has rows in %s %q and %q, so it would be both trained and tested on; "+
				"give each case one %s",
				ids[i], by, other, value, by)
		}
		valueOf[ids[i]] = value
	}
	p.sites = len(p.names) < p.data.Cases()
	return nil
}

// setQuota finds the most rows of each class that every training set can have.
// It sets none for sites, or if a training set would lose more of a
// class than both an average case's rows and a fiftieth.
func (p *plan) setQuota() error {
	parts := p.data.Parts()
	quota := p.data.Counts()
	affordable := !p.sites && !p.options.TrainAll
	cases := len(data.GroupCases(parts.Case, parts.Truth).Class)
	rowsPerCase := (len(parts.Truth) + cases - 1) / cases
	held := make([][]int, len(quota))
	for class := range held {
		held[class] = make([]int, len(p.names))
	}
	for i, class := range parts.Truth {
		held[class][p.fold[i]]++
	}
	for class, total := range quota {
		if fold := slices.Index(held[class], total); fold >= 0 {
			return fmt.Errorf("every row of class %s is in fold %s, which leaves none to train on; "+
				"the class needs more cases",
				parts.Classes[class], p.names[fold])
		}
		most := total - slices.Min(held[class])
		fewest := total - slices.Max(held[class])
		quota[class] = fewest
		mayLose := max(rowsPerCase, most/50) // an average case, or 2% of the class
		affordable = affordable && most-fewest <= mayLose
	}
	if affordable {
		p.quota = quota
	}
	return nil
}

// trim drops training rows at random until each class is down to its quota.
func (p *plan) trim(rows []int, fold int) []int {
	if p.quota == nil {
		return rows
	}
	truth := p.data.Parts().Truth
	surplus := make([]int, len(p.quota))
	total := len(rows)
	for _, row := range rows {
		surplus[truth[row]]++
	}
	for class, quota := range p.quota {
		surplus[class] -= quota
		total -= quota
	}
	const dropped = -1
	for random := seed.New(p.options.Seed, "crossValidate", fold); total > 0; {
		if i := random.IntN(len(rows)); rows[i] != dropped && surplus[truth[rows[i]]] > 0 {
			surplus[truth[rows[i]]]--
			rows[i], total = dropped, total-1
		}
	}
	return slices.DeleteFunc(rows, func(row int) bool { return row == dropped })
}
