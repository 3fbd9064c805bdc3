package table

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/spelling"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// findTruth picks the column of classes if the options name none: the only one
// with a name such as "truth" or "label", or else the only one with two values, if
// those are diagnoses, hold Positive, or are a plain pair in the last column.
func (l *loader) findTruth() error {
	found := slices.DeleteFunc(namedAnyOf(truthNames[:], l.names), func(j int) bool { return l.roles[j] != undecided })
	if l.options.Unlabelled {
		for j, r := range l.roles {
			if r == truth || slices.Contains(found, j) {
				l.roles[j] = kept
			}
		}
		return nil
	}
	if slices.Contains(l.roles, truth) {
		return nil
	}
	certain := len(found) == 1
	if len(found) == 0 {
		found = l.candidates(max(2, len(l.options.Classes)))
		certain = len(found) == 1 && l.isPlainlyTruth(found[0])
	}
	if !certain {
		return l.askForTruth(found)
	}
	l.roles[found[0]] = truth
	l.note("Took column %q as the truth.", l.names[found[0]])
	return nil
}

// candidates lists the free columns that have from two to most labels.
func (l *loader) candidates(most int) (found []int) {
	for j := range l.columns {
		isFree := l.roles[j] == undecided && !l.facts[j].fractional && l.faults[j] == nil
		if isFree && len(l.fewLabels(j, most)) >= 2 && l.bookkeeping(j) == "" {
			found = append(found, j)
		}
	}
	return found
}

func (l *loader) isPlainlyTruth(j int) bool {
	labels, o := l.fewLabels(j, max(2, len(l.options.Classes))), &l.options
	if indexOfLabel(labels, o.Positive) >= 0 || len(o.Classes) > 0 && indexOfLabel(labels, o.Classes[0]) >= 0 {
		return true
	}
	isLast := true
	for k := j + 1; k < len(l.columns) && isLast; k++ {
		isLast = l.bookkeeping(k) != ""
	}
	pair := plainPair(labels...)
	return pair >= 0 && (pair < namedPairs || isLast)
}

func (l *loader) askForTruth(found []int) error {
	const mostClasses = 10
	const otherwise = "To score rows whose truth is unknown, set Unlabelled: true. " +
		"To take the truth from another file or compute it, use loadTable, then Join or With, then Dataset"
	if len(found) == 0 {
		found = l.candidates(min(mostClasses, l.Len()/2))
	}
	if len(found) == 0 {
		return errors.New("no column holds classes: none has a few values that repeat. " + otherwise)
	}
	choices := column.Gather(l.names, found)
	return fmt.Errorf("say which column holds the classes, as in Table{Truth: %q}; it could be %s. %s",
		choices[len(choices)-1], suggest.Listed(choices), otherwise)
}

// fewLabels returns a column's labels, or nil if it has more than most.
func (l *loader) fewLabels(j, most int) (labels []string) {
	head := column.Head(l.columns[j], inspectedRows)
	const spellings = 10 // that one label may have
	if column.Group(head.Len(), head).Len() > spellings*most {
		return nil
	}
	for _, label := range l.levelsOf(j).Names {
		if indexOfLabel(labels, label) < 0 {
			labels = append(labels, label)
		}
		if len(labels) > most {
			return nil
		}
	}
	return labels
}

// inspectedRows is the number of rows from which a column's nature is judged.
const inspectedRows = 1000

// rememberClasses takes the classes of an earlier dataset or of an Order, unless the options give others.
func (l *loader) rememberClasses(j int) {
	if o := &l.options; o.Positive == "" && o.Classes == nil && o.Merge == nil {
		o.Classes = l.columns[j].Order
	}
}

// merge joins the labels that Merge lists. One that the table lacks is no error, so that
// two tables can share their options, unless it seems to be a misspelling of one that it has.
func (l *loader) merge(j int, found column.Levels) (column.Levels, error) {
	targets := map[string]string{}
	var absent []string
	for _, target := range slices.Sorted(maps.Keys(l.options.Merge)) {
		if spelling.Tidy(target) == "" {
			return found, errors.New("a class in Merge has no name; " +
				"to leave rows out, list their labels in MissingValues")
		}
		for _, label := range append([]string{target}, l.options.Merge[target]...) {
			if other, listed := targets[classKey(label)]; listed && other != target {
				return found, fmt.Errorf("Merge puts %q in both %q and %q; choose one", label, other, target)
			}
			targets[classKey(label)] = target
			if label != target && indexOfLabel(found.Names, label) < 0 {
				absent = append(absent, label)
			}
		}
	}
	var names []string
	to := make([]int32, len(found.Names))
	for level, label := range found.Names {
		name, listed := targets[classKey(label)]
		if !listed {
			name = label
			if k := slices.IndexFunc(absent, func(other string) bool { return isMisspelling(label, other) }); k >= 0 {
				return found, fmt.Errorf("Merge lists %q, but column %q has %q; spell it so",
					absent[k], l.names[j], label)
			}
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		to[level] = int32(slices.Index(names, name))
	}
	if absent != nil {
		l.note("Merge lists %s, which column %q does not have.", suggest.Listed(absent), l.names[j])
	}
	return found.Map(names, to), nil
}

// isMisspelling reports two words that differ by a slip or two.
func isMisspelling(a, b string) bool {
	a, b = spelling.FoldName(a), spelling.FoldName(b)
	if strings.ContainsAny(a+b, "0123456789") || isNegation(a, b) || isNegation(b, a) {
		return false
	}
	const lettersPerSlip, mostSlips = 4, 2
	return levenshtein.ComputeDistance(a, b) <= min(len(a)/lettersPerSlip, len(b)/lettersPerSlip, mostSlips)
}

// isNegation reports a folded label that denies another, as "nonmalignant" and "abnormal" do.
func isNegation(label, of string) bool {
	prefix, found := strings.CutSuffix(label, of)
	return found && isAnyOf(prefix, "no", "not", "non", "ab", "un", "in", "a")
}

// positiveAgainstRest makes two classes of several labels. It refuses a label that may not belong with the rest.
func (l *loader) positiveAgainstRest(j int, found column.Levels) (names []string, rows []int, err error) {
	positive := spelling.Tidy(l.options.Positive)
	at := indexOfLabel(found.Names, positive)
	if at < 0 {
		return nil, nil, l.unknownPositive(j, found.Names)
	}
	rest := slices.Delete(slices.Clone(found.Names), at, at+1)
	for level, label := range found.Names {
		if _, isMerged := l.options.Merge[label]; level == at || isMerged {
			continue
		}
		if doubt := whyNotRest(label, positive, found.Names); doubt != "" {
			doubtful := slices.DeleteFunc(rest, func(other string) bool {
				return whyNotRest(other, positive, found.Names) == ""
			})
			list := strings.TrimPrefix(fmt.Sprintf("%#v", doubtful), "[]string")
			return nil, nil, l.cellError(found.FirstRow(level), j,
				fmt.Sprintf("holds %q, which %s; put it in a class, "+
					"as in Merge: map[string][]string{%q: %s} or {%q: %[4]s}, or list it in MissingValues",
					label, doubt, positive, list, "not "+positive))
		}
	}
	class := make([]int, len(found.Names))
	class[at] = 1
	l.note("Took %q as class 1, against the rest: %s.", positive, suggest.Listed(rest))
	return []string{"not " + positive, positive}, classesOfRows(found, class), nil
}

func whyNotRest(label, positive string, labels []string) string {
	folded, foldedPositive := spelling.FoldName(label), spelling.FoldName(positive)
	switch {
	case isNumber(label) && isNumber(positive):
		if !isEndOfScale(positive, labels) {
			return fmt.Sprintf("is one of several numbers, of which %s is not the first or last of a scale", positive)
		}
	case isMisspelling(label, positive):
		return fmt.Sprintf("may be a misspelling of %q", positive)
	case len(foldedPositive) > 2 && strings.Contains(folded, foldedPositive) && !isNegation(folded, foldedPositive):
		return fmt.Sprintf("may be a kind of %q", positive)
	case isAnyOf(folded, "", "unknown", "unk", "unknwn", "pending", "missing", "indeterminate", "uncertain",
		"equivocal", "inconclusive", "notdone", "notavailable", "notknown", "tbd", "nd", "lost", "losttofollowup"):
		return "may mean that the truth is not known"
	}
	return ""
}

// isEndOfScale reports whether the labels are consecutive whole numbers, with one at either end.
func isEndOfScale(one string, labels []string) bool {
	var numbers []int
	for _, label := range labels {
		number, err := strconv.Atoi(classKey(label))
		if err != nil {
			return false
		}
		numbers = append(numbers, number)
	}
	low, high := slices.Min(numbers), slices.Max(numbers)
	return high-low == len(numbers)-1 && isAnyOf(classKey(one), strconv.Itoa(low), strconv.Itoa(high))
}
