package table

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/spelling"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// plainPairs are the labels whose order needs no telling, the reference first.
// The first namedPairs of them can only be diagnoses.
var plainPairs = [...][2]string{
	{"benign", "malignant"}, {"B", "M"}, {"normal", "abnormal"},
	{"0", "1"}, {"-1", "1"}, {"no", "yes"}, {"false", "true"},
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
	if value, f := anyNotation.parse(label); f != 0 {
		return strconv.FormatFloat(value+0, 'f', -1, 64)
	}
	return label
}

// classes returns the classes' names in order, and each row's class.
func (l *loader) classes(j int) (names []string, rows []int, err error) {
	found := l.levelsOf(j).MergeBy(classKey)
	if err := l.checkHoldsClasses(j, found); err != nil {
		return nil, nil, err
	}
	if found, err = l.merge(j, found); err != nil {
		return nil, nil, err
	}
	if l.options.Merge != nil {
		c := &l.columns[j]
		c.Kind, c.Numbers = column.TextKind, nil
		c.SetText(found.Coded())
	}
	if len(found.Names) > 2 && l.options.Classes == nil && l.options.Positive != "" {
		return l.positiveAgainstRest(j, found)
	}
	if names, err = l.orderClasses(j, found); err != nil {
		return nil, nil, err
	}
	class := make([]int, len(found.Names))
	for k, label := range found.Names {
		if class[k] = indexOfLabel(names, label); class[k] < 0 {
			return nil, nil, l.cellError(found.FirstRow(k), j,
				fmt.Sprintf("holds %q, which is not one of the Classes %s; "+
					"add it there, Merge it into one, or correct it", shortened(label), suggest.Listed(names)))
		}
		if isNumber(label) {
			label = classKey(label)
		}
		if l.options.Classes == nil {
			names[class[k]] = label
		}
	}
	positive := spelling.Tidy(l.options.Positive)
	if l.options.Classes == nil && positive != "" && !isNumber(positive) {
		// The script's spelling holds, so that a file's letter case changes nothing.
		if pair := plainPair(names...); pair >= 0 && positive == plainPairs[pair][1] {
			names[0] = plainPairs[pair][0]
		}
		names[1] = positive
	}
	return names, classesOfRows(found, class), nil
}

func classesOfRows(found column.Levels, class []int) []int {
	rows := make([]int, len(found.Of))
	for i, level := range found.Of {
		rows[i] = class[level]
	}
	return rows
}

func (l *loader) checkHoldsClasses(j int, found column.Levels) error {
	const most, mostUnlisted = 1000, 20
	isListed := l.options.Classes != nil || l.options.Merge != nil || l.options.Positive != ""
	isMany := len(found.Names) > mostUnlisted && !isListed && numberedClasses(found.Names) == nil
	if len(found.Names) <= most && !isMany {
		return nil
	}
	return fmt.Errorf("column %q has %d different values, so it does not hold classes; name another as Truth, "+
		"or make the classes from it with loadTable and With", l.columns[j].Name, len(found.Names))
}

func (l *loader) orderClasses(j int, found column.Levels) ([]string, error) {
	labels, name := found.Names, l.columns[j].Name
	positive := l.options.Positive
	if l.options.Classes != nil {
		return slices.Clone(l.options.Classes), checkClasses(l.options.Classes, positive)
	}
	if len(labels) > 2 {
		if numbered := numberedClasses(labels); numbered != nil && slices.Min(found.Counts) > 1 {
			return numbered, nil
		}
		rarest := slices.Index(found.Counts, slices.Min(found.Counts))
		return nil, fmt.Errorf("column %q has %d classes (%s), of which the rarest, %q, is first in row %d; "+
			"correct or Merge any that is misspelt, set one against the rest with Positive, "+
			"or put them all in order with Classes, the reference first",
			name, len(labels), suggest.Listed(labels), shortened(labels[rarest]), l.origin.Line(found.FirstRow(rarest)))
	}
	if positive == "" {
		if pair := plainPair(labels...); pair >= 0 {
			return slices.Clone(plainPairs[pair][:]), nil
		}
		if len(labels) == 1 {
			return nil, fmt.Errorf("column %q has only one class, %q; if that is meant, list both in Classes, "+
				"the reference first", name, labels[0])
		}
		return nil, fmt.Errorf("column %q holds %q and %q; say which is class 1, as in Positive: %[3]q",
			name, labels[0], labels[1])
	}
	pair := slices.Clone(labels)
	if plain := plainPair(labels[0], positive); len(labels) == 1 && plain >= 0 {
		pair = slices.Clone(plainPairs[plain][:])
	}
	at := indexOfLabel(pair, positive)
	switch {
	case at < 0:
		return nil, l.unknownPositive(j, labels)
	case len(pair) == 1:
		return []string{"not " + positive, positive}, nil
	}
	return []string{pair[1-at], pair[at]}, nil
}

func (l *loader) unknownPositive(j int, labels []string) error {
	return fmt.Errorf("the Positive class is %q, but column %q holds only %s; choose one of those",
		l.options.Positive, l.columns[j].Name, suggest.Listed(labels))
}

func checkClasses(classes []string, positive string) error {
	if len(classes) < 2 {
		return fmt.Errorf("the Classes are %s, but there must be at least two", suggest.Listed(classes))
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
