package mrmc

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/memory"
)

// A layout sorts a study's rows into readings. An algorithm is its first
// treatment, with the same rows for every reader.
type layout struct {
	*ratings
	treatments, readers []string
	rows                [][][]int // by treatment and reader, in the order of their cases
	algorithm           bool

	caseOf []int // each row's case
	class  []int // each case's highest class

	crossed   bool // every reading has every row
	clustered bool // some case counts for more than one row in a reading
	design    *Design
}

// bytesPerReading allows for a cell of the grid and for its results.
const bytesPerReading = 200

func arrange(r *ratings) (*layout, error) {
	cases := data.GroupCases(r.scores.Case, r.scores.Truth)
	l := &layout{ratings: r, caseOf: cases.Of, class: cases.Class, algorithm: r.algorithmName != ""}
	algorithmRows, err := l.sortRows()
	if err != nil {
		return nil, err
	}
	if l.algorithm {
		if err := l.addAlgorithm(algorithmRows); err != nil {
			return nil, err
		}
	}
	if err := l.checkRows(); err != nil {
		return nil, err
	}
	l.design = newDesign(l)
	return l, nil
}

// sortRows fills the grid with the readers' rows, and returns the algorithm's.
func (l *layout) sortRows() (algorithmRows []int, err error) {
	readerRows := make([]int, 0, l.scores.Len())
	empty := 0
	algorithm := slices.Index(l.reader.names, l.algorithmName)
	for i, value := range l.scores.Value {
		switch {
		case math.IsNaN(value):
			empty++
		case l.reader.of[i] == algorithm:
			algorithmRows = append(algorithmRows, i)
		case l.treatment.name(i) == "":
			return nil, fmt.Errorf("rating %d names no treatment; fill that in", i+1)
		default:
			readerRows = append(readerRows, i)
		}
	}
	if len(readerRows) == 0 {
		return nil, errors.New("there is no rating by a reader, other than an algorithm")
	}
	if l.algorithm {
		readerRows, algorithmRows = l.onSharedCases(readerRows, algorithmRows)
		if len(readerRows) == 0 {
			return nil, errors.New("the algorithm scored none of the cases that the readers read; " +
				"both must name the cases alike")
		}
	}
	if empty > 0 {
		l.note("Empty ratings count as missing reads: %d of %d.", empty, l.scores.Len())
	}
	var treatmentOf, readerOf []int
	l.treatments, treatmentOf = l.treatment.sortedIn(readerRows)
	l.readers, readerOf = l.reader.sortedIn(readerRows)
	if len(l.treatments) > mostTreatments {
		return nil, fmt.Errorf("there are %d treatments, and the limit is %d; check the column that Treatment names",
			len(l.treatments), mostTreatments)
	}
	if len(l.readers) > mostReaders {
		return nil, fmt.Errorf("there are %d readers, and the limit is %d; check that Reader names the right column",
			len(l.readers), mostReaders)
	}
	readings := float64(len(l.treatments)) * float64(len(l.readers))
	if err := memory.Reserve(readings * (bytesPerReading + float64(len(l.class))/2)); err != nil {
		return nil, err
	}
	for range l.treatments {
		l.rows = append(l.rows, make([][]int, len(l.readers)))
	}
	for len(readerRows) > 0 {
		i, run := readerRows[0], 1
		treatment, reader := l.treatment.of, l.reader.of
		for ; run < len(readerRows); run++ {
			if next := readerRows[run]; treatment[next] != treatment[i] || reader[next] != reader[i] {
				break
			}
		}
		cell := &l.rows[treatmentOf[treatment[i]]][readerOf[reader[i]]]
		*cell = append(*cell, readerRows[:run]...)
		readerRows = readerRows[run:]
	}
	for _, treatment := range l.rows {
		for _, rows := range treatment {
			l.sortByCase(rows)
		}
	}
	return algorithmRows, nil
}

// These limits stop a column of scores or cases from passing as treatments or readers.
const (
	mostTreatments = 100
	mostReaders    = 2000
)

func (l *layout) sortByCase(rows []int) {
	byCase := func(i, j int) int { return l.caseOf[i] - l.caseOf[j] }
	if !slices.IsSortedFunc(rows, byCase) {
		slices.SortStableFunc(rows, byCase)
	}
}

// onSharedCases keeps the cases that both the algorithm and some reader rated.
// Otherwise one side could do better by having the easier cases.
func (l *layout) onSharedCases(readerRows, algorithmRows []int) (byReaders, byAlgorithm []int) {
	read := l.setOf(readerRows)
	scored := l.setOf(algorithmRows)
	shared := read.shared(scored)
	if shared < scored.size() {
		l.note("Of the algorithm's %d cases, %d were read by no reader and are left out.",
			scored.size(), scored.size()-shared)
	}
	if shared < read.size() {
		l.note("The algorithm has no score for %d of the %d cases, which are left out for the readers too. "+
			"If it failed on them, give them its lowest score instead.", read.size()-shared, read.size())
	}
	return slices.DeleteFunc(readerRows, func(i int) bool { return !scored.has(l.caseOf[i]) }),
		slices.DeleteFunc(algorithmRows, func(i int) bool { return !read.has(l.caseOf[i]) })
}

func (l *layout) setOf(rows []int) caseSet {
	set := newCaseSet(len(l.class))
	for _, i := range rows {
		set.add(l.caseOf[i])
	}
	return set
}

// addAlgorithm makes the algorithm the first treatment.
func (l *layout) addAlgorithm(rows []int) error {
	rows, err := l.oneCopy(rows)
	if err != nil {
		return err
	}
	name := l.algorithmName
	if _, err := strconv.ParseFloat(name, 64); err == nil || slices.Contains(l.treatments, name) {
		name = "Algorithm " + name
	}
	l.treatments = slices.Insert(l.treatments, 0, name)
	l.rows = slices.Insert(l.rows, 0, slices.Repeat([][]int{rows}, len(l.readers)))
	return nil
}

// oneCopy returns the algorithm's rows by case. A table may repeat them under each treatment.
func (l *layout) oneCopy(rows []int) ([]int, error) {
	l.sortByCase(rows)
	under := map[string][]int{}
	for _, i := range rows {
		under[l.treatment.name(i)] = append(under[l.treatment.name(i)], i)
	}
	same := func(i, j int) bool { return l.caseOf[i] == l.caseOf[j] && l.scores.Value[i] == l.scores.Value[j] }
	var first []int
	for _, i := range rows {
		copied := under[l.treatment.name(i)]
		switch {
		case first == nil:
			first = copied
		case i == copied[0] && !slices.EqualFunc(first, copied, same):
			return nil, fmt.Errorf("the algorithm's ratings differ between treatments %s and %s; keep one with Where",
				l.treatment.name(first[0]), l.treatment.name(i))
		}
	}
	return first, nil
}

// casesOf lists the cases of a reading's rows, once each.
func (l *layout) casesOf(rows []int) []int {
	cases := make([]int, len(rows))
	for k, i := range rows {
		cases[k] = l.caseOf[i]
	}
	return slices.Compact(cases)
}

// casesWith counts the cases that have a row of a class in some reading.
func (l *layout) casesWith(class int) int {
	cases := newCaseSet(len(l.class))
	for _, rows := range slices.Concat(l.rows...) {
		for _, i := range rows {
			if l.scores.Truth[i] == class {
				cases.add(l.caseOf[i])
			}
		}
	}
	return cases.size()
}

func (l *layout) isAlgorithm(treatment int) bool { return l.algorithm && treatment == 0 }

// firstByReaders is the position of the first treatment that is not the algorithm.
func (l *layout) firstByReaders() int {
	if l.algorithm {
		return 1
	}
	return 0
}

func (l *layout) describe(treatment, reader int) string {
	switch {
	case l.isAlgorithm(treatment):
		return l.treatments[0]
	case l.treatments[treatment] == panel:
		return "reader " + l.readers[reader]
	}
	return "reader " + l.readers[reader] + ", treatment " + l.treatments[treatment]
}

// treatmentName names a treatment within a sentence.
func (l *layout) treatmentName(t int) string {
	switch {
	case l.isAlgorithm(t):
		return "the algorithm"
	case l.treatments[t] == panel:
		return "the only treatment"
	}
	return "treatment " + l.treatments[t]
}

func (l *layout) note(format string, values ...any) {
	l.notes = append(l.notes, fmt.Sprintf(format, values...))
}
