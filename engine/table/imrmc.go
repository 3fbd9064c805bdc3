package table

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/spelling"
)

// The input of the FDA's iMRMC has a description, the counts N0, N1, NR and NM, a line "BEGIN DATA:",
// and then rows of reader, case, modality and score. The reader "truth" or -1 gives each case's class.
// Its R package keeps the same rows under a header.

var imrmcNames = []string{"reader", "case", "treatment", "rating"}

func (s *Sheet) translateIMRMC() error {
	lines := splitLines(s.text)
	begin := slices.IndexFunc(lines, func(line string) bool {
		return strings.EqualFold(strings.Trim(line, " \t,;:\""), "begin data")
	})
	if begin < 0 {
		return nil
	}
	stated := map[string]int{}
	count := regexp.MustCompile(`(?i)^\W*(N[01RM])\W+(\d+)`)
	for i, line := range lines[:begin+1] {
		if found := count.FindStringSubmatch(line); found != nil {
			stated[strings.ToUpper(found[1])], _ = strconv.Atoi(found[2])
		}
		lines[i] = ""
	}
	if s.layout.HeaderRow > 0 || len(stated) == 0 && !strings.Contains(strings.ToLower(s.text), "truth") {
		return nil
	}
	s.text = strings.Join(lines, "\n")
	s.layout.NoHeader, s.layout.Names = true, imrmcNames
	s.dialect.complete = func(t *contents) (*contents, error) { return joinTruthRows(t, stated) }
	return nil
}

// isIMRMCFrame reports a table as iMRMC's R package has it.
func isIMRMCFrame(t *contents) bool {
	if len(namedAnyOf([]string{"readerID", "caseID", "modalityID", "score"}, column.Names(t.columns))) != 4 ||
		namedAnyOf(truthNames[:], column.Names(t.columns)) != nil {
		return false
	}
	readers := t.columns[column.Named("readerID", column.Names(t.columns))[0]]
	return slices.ContainsFunc(column.LevelsOf(&readers).Names, isTruthReader)
}

func isTruthReader(reader string) bool { return isAnyOf(spelling.Fold(reader), "truth", "-1") }

// joinTruthRows turns the rows that give the truth into a column of the rows that give ratings.
func joinTruthRows(t *contents, stated map[string]int) (*contents, error) {
	for k, name := range []string{"readerID", "caseID", "modalityID", "score"} {
		if found := column.Named(name, column.Names(t.columns)); len(found) == 1 {
			t.columns[found[0]].Name = imrmcNames[k]
		}
	}
	all, err := t.frame(Layout{})
	if err != nil {
		return nil, err
	}
	readers, err := all.Text("reader")
	if err != nil {
		return nil, err
	}
	isTruth := make([]bool, len(readers))
	for row, reader := range readers {
		isTruth[row] = isTruthReader(reader)
	}
	truths := all.Take(column.RowsMarked(isTruth, true))
	ratings := all.Take(column.RowsMarked(isTruth, false))
	if truths.Len() == 0 || ratings.Len() == 0 {
		return nil, errors.New(`iMRMC input needs ratings, ` +
			`and a row such as "truth,case1,truth,0" for each case's class`)
	}
	read := contentsOf(ratings)
	classes, err := classesOfCases(read, contentsOf(truths))
	if err != nil {
		return nil, err
	}
	for j := range read.columns {
		c := &read.columns[j]
		c.Role, c.Leading = column.Kept, false
		if c.Name == "case" {
			c.Role = column.Case
		}
	}
	read.columns, read.faults = append(read.columns, classes), append(read.faults, nil)
	read.layoutIs = ""
	read.note("Read the file as iMRMC input.")
	read.noteCounts(stated, contentsOf(truths))
	return read, nil
}

func (t *contents) position(name string) int { return slices.Index(column.Names(t.columns), name) }

// classesOfCases returns the truth of each rating's case.
func classesOfCases(ratings, truths *contents) (column.Column, error) {
	caseColumn, scoreColumn := truths.position("case"), truths.position("rating")
	known := map[string]float64{}
	for row, id := range column.Texts(&truths.columns[caseColumn]) {
		label := truths.columns[scoreColumn].Exact(row)
		class := column.Indicator(label == "1")
		if !isAnyOf(label, "0", "1") {
			return column.Column{}, truths.cellError(row, scoreColumn,
				fmt.Sprintf("gives the truth %q; use 0 or 1", label))
		}
		if earlier, repeated := known[id]; repeated && earlier != class {
			return column.Column{}, truths.cellError(row, caseColumn, fmt.Sprintf("gives case %q a second truth", id))
		}
		known[id] = class
	}
	classes := column.Column{Name: "truth", Numbers: make([]float64, ratings.Len()), Role: column.Truth}
	for row, id := range column.Texts(&ratings.columns[caseColumn]) {
		var isKnown bool
		if classes.Numbers[row], isKnown = known[id]; !isKnown {
			return classes, ratings.cellError(row, caseColumn, fmt.Sprintf(`holds %q, which has no row of truth; `+
				`add one, such as "truth,%[1]s,truth,0"`, id))
		}
	}
	return classes, nil
}

// noteCounts notes where the file's counts differ from its rows, as they do if it was cut short.
func (t *contents) noteCounts(stated map[string]int, truths *contents) {
	distinct := func(name string) int { return len(column.LevelsOf(&t.columns[t.position(name)]).Names) }
	positives := 0
	for _, class := range truths.columns[truths.position("rating")].Numbers {
		positives += cmp.Compare(class, 0)
	}
	for _, count := range []struct {
		key, of string
		found   int
	}{
		{"N0", "cases without disease", truths.Len() - positives}, {"N1", "cases with disease", positives},
		{"NR", "readers", distinct("reader")}, {"NM", "modalities", distinct("treatment")},
	} {
		if said, given := stated[count.key]; given && said != count.found {
			t.note("The file states %s: %d, but has %d %s.", count.key, said, count.found, count.of)
		}
	}
}
