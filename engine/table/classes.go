package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/internal/spelling"
)

// plainPairs are the labels whose order needs no telling, the reference first.
// The first namedPairs of them can only be diagnoses.
var plainPairs = [...][2]string{
	{"benign", "malignant"}, {"B", "M"}, {"normal", "abnormal"}, {"0", "1"}, {"-1", "1"}, {"no", "yes"}, {"false", "true"},
}

const namedPairs = 3

var truthNames = [...]string{"truth", "groundtruth", "label", "class", "diagnosis", "pathology", "outcome", "target"}

// plainPair returns the first plain pair that holds all the labels, or -1.
func plainPair(labels ...string) int {
	return slices.IndexFunc(plainPairs[:], func(pair [2]string) bool {
		return !slices.ContainsFunc(labels, func(label string) bool { return indexOfLabel(pair[:], label) < 0 })
	})
}

func indexOfLabel(labels []string, label string) int {
	key := classKey(label)
	return slices.IndexFunc(labels, func(other string) bool { return classKey(other) == key })
}

// classKey is spelling.Fold, with one spelling for each number.
func classKey(label string) string {
	label = spelling.Fold(label)
	if value, f := (notation{true, true}).parse(label); f != 0 {
		return strconv.FormatFloat(value+0, 'f', -1, 64)
	}
	return label
}

// findTruth picks the column of classes if the options name none: the only one
// with a name such as "truth" or "label", or else the only one with two values, if
// those are diagnoses, hold Positive, or are a plain pair in the last column.
func (l *loader) findTruth() error {
	if slices.Contains(l.roles, truth) {
		return nil
	}
	isFree := func(j int) bool { return l.roles[j] == undecided }
	found := slices.DeleteFunc(l.matching("", truthNames[:]...), func(j int) bool { return !isFree(j) })
	certain := len(found) == 1
	if len(found) == 0 {
		for j := range l.columns {
			if labels := l.fewLabels(j, max(2, len(l.options.Classes))); isFree(j) && len(labels) >= 2 && l.columns[j].forms&fractional == 0 {
				pair := plainPair(labels...)
				named := indexOfLabel(labels, l.options.Positive) >= 0 || len(l.options.Classes) > 0 && indexOfLabel(labels, l.options.Classes[0]) >= 0
				found = append(found, j)
				certain = len(found) == 1 && (named || pair >= 0 && (pair < namedPairs || j == len(l.columns)-1))
			}
		}
	}
	if !certain {
		choices := l.Names()
		if len(found) > 0 {
			choices = choices[:0]
			for _, j := range found {
				choices = append(choices, l.columns[j].name)
			}
		}
		return fmt.Errorf("say which column holds the classes, as in Table{Truth: %q}; it could be %s", choices[len(choices)-1], listed(choices))
	}
	l.roles[found[0]] = truth
	l.note("Took column %q as the truth.", l.columns[found[0]].name)
	return nil
}

// fewLabels returns a column's labels, or nil if it has more than most.
func (l *loader) fewLabels(j, most int) (labels []string) {
	seen := map[uint64]bool{}
	words := map[string]bool{"": true}
	for i, value := range l.columns[j].values {
		if bits := math.Float64bits(value); !math.IsNaN(value) {
			if seen[bits] {
				continue
			}
			seen[bits] = true
		}
		if cell := l.cellAt(i, j); !words[cell] {
			if words[cell] = true; indexOfLabel(labels, cell) < 0 {
				labels = append(labels, cell)
			}
		}
		if len(labels) > most {
			return nil
		}
	}
	return labels
}

// classes returns the classes' names in order, and each row's class.
func (l *loader) classes(j int, found levels) (names []string, rows []int, err error) {
	const most = 1000
	if len(found.names) > most {
		return nil, nil, fmt.Errorf("column %q has %d different values, so it does not hold classes; name another as Truth", l.columns[j].name, len(found.names))
	}
	found.codes = slices.Clone(found.codes)
	found = found.merge(classKey)
	if names, err = l.orderClasses(j, found); err != nil {
		return nil, nil, err
	}
	class := make([]int, len(found.names))
	for k, label := range found.names {
		if class[k] = indexOfLabel(names, label); class[k] < 0 {
			return nil, nil, l.CellError(found.firstRow(k), j, "holds %q, which is not one of the Classes %s; add it there, or correct it", shortened(label), listed(names))
		}
		if isNumber(label) {
			label = classKey(label)
		}
		if l.options.Classes == nil {
			names[class[k]] = label
		}
	}
	if positive := spelling.Tidy(l.options.Positive); l.options.Classes == nil && positive != "" && !isNumber(positive) {
		// The script's spelling holds, so that a file's letter case changes nothing.
		if pair := plainPair(names...); pair >= 0 && positive == plainPairs[pair][1] {
			names[0] = plainPairs[pair][0]
		}
		names[1] = positive
	}
	rows = make([]int, len(found.codes))
	for i, code := range found.codes {
		rows[i] = class[code]
	}
	return names, rows, nil
}

func (l *loader) orderClasses(j int, found levels) ([]string, error) {
	labels, positive, name := found.names, l.options.Positive, l.columns[j].name
	if l.options.Classes != nil {
		return slices.Clone(l.options.Classes), checkClasses(l.options.Classes, positive)
	}
	if len(labels) > 2 {
		if numbered := numberedClasses(labels); numbered != nil && positive == "" && slices.Min(found.counts) > 1 {
			return numbered, nil
		}
		rarest := slices.Index(found.counts, slices.Min(found.counts))
		return nil, fmt.Errorf("column %q has %d classes (%s), of which the rarest, %q, is first in row %d; correct any that is misspelt, or put them all in order with Classes, the reference first",
			name, len(labels), listed(labels), shortened(labels[rarest]), l.Line(found.firstRow(rarest)))
	}
	if positive == "" {
		if pair := plainPair(labels...); pair >= 0 {
			return slices.Clone(plainPairs[pair][:]), nil
		}
		if len(labels) == 1 {
			return nil, fmt.Errorf("column %q has only one class, %q; if that is meant, list both in Classes, the reference first", name, labels[0])
		}
		return nil, fmt.Errorf("column %q holds %q and %q; say which is class 1, as in Positive: %[3]q", name, labels[0], labels[1])
	}
	pair := slices.Clone(labels)
	if plain := plainPair(labels[0], positive); len(labels) == 1 && plain >= 0 {
		pair = slices.Clone(plainPairs[plain][:])
	}
	at := indexOfLabel(pair, positive)
	switch {
	case at < 0:
		return nil, fmt.Errorf("the Positive class is %q, but column %q holds only %s; choose one of those", positive, name, listed(labels))
	case len(pair) == 1:
		return []string{"not " + positive, positive}, nil
	}
	return []string{pair[1-at], pair[at]}, nil
}

func checkClasses(classes []string, positive string) error {
	if len(classes) < 2 {
		return fmt.Errorf("the Classes are %s, but there must be at least two", listed(classes))
	}
	for k, class := range classes {
		if indexOfLabel(classes, class) != k {
			return fmt.Errorf("%q is in Classes twice", class)
		}
	}
	if positive != "" && indexOfLabel(classes, positive) != 1 {
		return fmt.Errorf("class 1 is %q by Classes but %q by Positive; give only one of them", classes[1], positive)
	}
	return nil
}

// numberedClasses returns "0", "1" and so on, if those are the labels.
func numberedClasses(labels []string) (numbers []string) {
	for k := range labels {
		if numbers = append(numbers, strconv.Itoa(k)); indexOfLabel(labels, numbers[k]) < 0 {
			return nil
		}
	}
	return numbers
}
