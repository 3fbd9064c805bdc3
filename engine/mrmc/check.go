package mrmc

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
)

// A tally counts a region's negative and positive rows in one reading.
type tally struct {
	rows              [2]int32
	treatment, reader int32
}

// checkRows makes sure that a case, or each region of it where those are named,
// has the same rows wherever it was read. It finds whether the study is crossed
// and whether it is clustered.
func (l *layout) checkRows() error {
	err := l.compareReadings()
	if l.table != nil && (err != nil || l.clustered) {
		err = cmp.Or(l.checkFactors(), err)
	}
	return err
}

func (l *layout) compareReadings() error {
	regionOf, regions := l.regions()
	first := make([]tally, regions)
	counts := make([][2]int32, regions)
	fewestRows, allRows := len(regionOf), 0
	for t, treatment := range l.rows {
		for r, rows := range treatment {
			fewestRows = min(fewestRows, len(rows))
			l.clustered = l.clustered || l.hasClusters(rows)
			for _, i := range rows {
				counts[regionOf[i]][l.scores.Truth[i]]++
			}
			for _, i := range rows {
				here := tally{counts[regionOf[i]], int32(t), int32(r)}
				counts[regionOf[i]] = [2]int32{}
				switch known := &first[regionOf[i]]; {
				case here.rows == [2]int32{}:
				case known.rows == [2]int32{}:
					*known = here
					allRows += int(here.rows[0] + here.rows[1])
				case known.rows != here.rows:
					return l.unlike(i, here, *known)
				}
			}
		}
	}
	l.crossed = fewestRows == allRows
	return nil
}

// regions numbers the regions of all cases. Unless they are named, a case is one region.
func (l *layout) regions() (regionOf []int, count int) {
	if l.region == nil {
		return l.caseOf, len(l.class)
	}
	names := make([]string, len(l.region))
	for i := range names {
		names[i] = l.scores.Case[i] + "\x00" + l.region[i]
	}
	regions := data.GroupCases(names, l.scores.Truth)
	return regions.Of, len(regions.Class)
}

// hasClusters reports whether the rows of some case weigh more than 1 together.
func (l *layout) hasClusters(rows []int) bool {
	weight := 0.0
	for k, i := range rows {
		if k > 0 && l.caseOf[i] != l.caseOf[rows[k-1]] {
			weight = 0
		}
		weight += l.weightOf(i)
		if weight > 1+1e-9 {
			return true
		}
	}
	return false
}

// unlike says how a case's rows differ between two readings.
func (l *layout) unlike(row int, here, first tally) error {
	name := l.scores.Case[row]
	this := l.describe(int(here.treatment), int(here.reader))
	other := l.describe(int(first.treatment), int(first.reader))
	rows := here.rows[0] + here.rows[1]
	otherRows := first.rows[0] + first.rows[1]
	if rows == otherRows {
		return fmt.Errorf("the truth of case %s differs between %s and %s", name, other, this)
	}
	remedy := "remove the repeated rows or, if they are regions of the case, name their column as Region"
	if column := l.columnOfSubStudies(); column != "" {
		remedy = fmt.Sprintf("column %q tells those rows apart, so keep one of its values with Where or, "+
			"if they are regions of a case, set Region: %[1]q", column)
	}
	return fmt.Errorf("case %s is rated %d times by %s but %d by %s; %s", name, rows, this, otherRows, other, remedy)
}

// reads groups the table's rows by reader, treatment, case and region.
func (l *layout) reads() data.Cases {
	ids := make([]string, l.table.Len())
	for i := range ids {
		ids[i] = l.reader.name(i) + "\x00" + l.treatment.name(i) + "\x00" + l.scores.Case[i]
		if l.region != nil {
			ids[i] += "\x00" + l.region[i]
		}
	}
	return data.GroupCases(ids, l.scores.Truth[:len(ids)])
}

// checkFactors refuses a column that the options do not name, under each of whose
// values the readers rate the same cases again. Its values would be pooled.
func (l *layout) checkFactors() error {
	names := l.table.CrossedColumns(l.reads())
	if names == nil {
		return nil
	}
	name := shortest(names)
	remedy := fmt.Sprintf("set Treatment: %q", name)
	if l.treatment.name(0) != panel {
		remedy = "keep one with Where, or join the two columns into one"
	}
	return fmt.Errorf("the readers rate each case once for each value of column %q; if those are treatments, %s; "+
		"if they are regions of a case, set Region: %[1]q", name, remedy)
}

// columnOfSubStudies returns the column with the fewest values of those that tell
// all repeated reads apart, or "" if there is none.
func (l *layout) columnOfSubStudies() (best string) {
	if l.table == nil {
		return ""
	}
	reads, fewest := l.reads(), mostTreatments
	for _, name := range columnNames(l.table) {
		text, err := l.table.Text(name)
		if err != nil {
			continue
		}
		f := factorOfText(text)
		valueOf, values := f.of, f.names
		if len(values) >= fewest {
			continue
		}
		for i, read := range reads.Of {
			valueOf[i] += read * len(values)
		}
		slices.Sort(valueOf)
		if len(slices.Compact(valueOf)) == len(text) {
			best, fewest = name, len(values)
		}
	}
	return best
}

// shortest picks a text column's name before those of its indicators.
func shortest(names []string) string {
	return slices.MinFunc(names, func(a, b string) int { return len(a) - len(b) })
}
