package table

import (
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// findCase picks the column of cases if the options name none, since rows of one
// patient on both sides of a split would flatter every result.
func (l *loader) findCase() error {
	if slices.Contains(l.roles, cases) {
		return nil
	}
	people := []string{"patient", "pat", "subject", "subj", "participant", "person", "mrn", "pid"}
	for rank, stems := range [][]string{people, {"case"}, {""}} {
		for _, j := range namedAnyOf(namesOfIDs(stems), l.names) {
			// In a case-control study, "case" is 0 or 1.
			if f := l.facts[j]; f.fractional || f.missing == l.Len() || l.faults[j] != nil || l.fewLabels(j, 2) != nil {
				continue
			}
			// To keep or ignore the patient's ID does not make a patient's rows independent.
			isSetAside := l.roles[j] == kept || l.roles[j] == ignored
			if l.roles[j] == undecided || isSetAside && rank == 0 && slices.Max(l.levelsOf(j).Counts) > 1 {
				l.roles[j], l.caseIsSure = cases, rank == 0
				l.note("Took column %q as the Case.", l.names[j])
				return nil
			}
		}
	}
	return nil
}

func namesOfIDs(stems []string) (names []string) {
	for _, stem := range stems {
		names = append(names, stem, stem+"id")
		if stem != "" {
			names = append(names, stem+"no", stem+"nr", stem+"num", stem+"number", stem+"code", stem+"#")
		}
	}
	return names
}

// A likelyID is a column that looks like an ID, and so may say which rows are one patient's.
type likelyID struct {
	column int
	byName bool
}

// checkRepeats refuses an ID that several cases share, unless the Case is sure or Keep names the ID.
func (l *loader) checkRepeats() error {
	if l.caseIsSure || l.likelyIDs == nil {
		return nil
	}
	units := l.origin.Groups()
	fewest := 2
	if j := slices.Index(l.roles, cases); j >= 0 {
		units = column.Group(l.Len(), l.columns[j])
		fewest = 6 // fewer may count a case's lesions
	}
	var repeating []likelyID
	for _, s := range l.likelyIDs {
		levels := l.levelsOf(s.column)
		isGroup := isGroupName(l.names[s.column]) && len(levels.Names) <= maxLevels
		if isGroup || len(levels.Names) < fewest || sharedLevel(levels, units) < 0 {
			continue
		}
		if l.named[s.column] && l.roles[s.column] == kept {
			l.note("Column %q looks like an ID and repeats, but is not the Case, so its rows count as independent.",
				l.names[s.column])
			continue
		}
		repeating = append(repeating, s)
	}
	if repeating == nil {
		return nil
	}
	j := slices.MaxFunc(repeating, func(a, b likelyID) int { return l.likeAPatient(a) - l.likeAPatient(b) }).column
	levels := l.levelsOf(j)
	otherwise := "list it in Keep"
	if l.roles[j] == ignored && l.named[j] {
		otherwise = "move it from Ignore to Keep"
	}
	line := l.origin.Line(levels.FirstRow(sharedLevel(levels, units)))
	return fmt.Errorf("column %q looks like an ID, and the one in row %d comes again; "+
		"if such rows are of one patient, set Case: %[1]q, or else %[3]s", l.names[j], line, otherwise)
}

// likeAPatient ranks the IDs that repeat by how well each would serve as the Case. A name
// that means a person counts most, then having more values than visits do, then any name of an ID.
func (l *loader) likeAPatient(s likelyID) (rank int) {
	if hasWord(l.names[s.column], "patient", "subject", "participant", "person", "woman", "record", "mrn") {
		rank += 4
	}
	if len(l.levelsOf(s.column).Names) > 10 {
		rank += 2
	}
	if s.byName {
		rank++
	}
	return rank
}

// sharedLevel returns a level that several units have. It is -1 if there is none,
// or if the levels vary within a unit, as a lesion's number does within a case.
func sharedLevel(levels column.Levels, units column.Groups) int {
	for row, unit := range units.Of {
		if levels.Of[row] != levels.Of[units.First[unit]] {
			return -1
		}
	}
	met := make([]bool, len(levels.Names))
	for _, row := range units.First {
		if level := levels.Of[row]; level >= 0 {
			if met[level] {
				return int(level)
			}
			met[level] = true
		}
	}
	return -1
}

// copiesAsCases makes one case of the copies of a row that Stack or concat made. It returns nil if there are none.
func (l *loader) copiesAsCases() []string {
	if rows := l.origin.Row; l.origin.Sources == nil && isRising(rows) {
		return nil
	}
	copies := l.origin.Groups()
	if copies.Len() == l.Len() {
		return nil
	}
	names := make([]string, copies.Len())
	for group, row := range copies.First {
		source := l.origin.SourceOf(row)
		// The source's last characters keep the cases of two tables apart.
		names[group] = fmt.Sprintf("row %d of %s", l.origin.Row[row], source[max(0, len(source)-6):])
	}
	l.note("Took the rows that came from one row of the first table as one case.")
	return column.Levels{Names: names, Of: copies.Of}.Text()
}

func isRising(rows []int) bool {
	for i := 1; i < len(rows); i++ {
		if rows[i] <= rows[i-1] {
			return false
		}
	}
	return true
}

// noteSharedCases warns of IDs that two of the tables behind the rows both use.
func (l *loader) noteSharedCases(j int) {
	if l.origin.Sources == nil {
		return
	}
	ids := column.Group(l.Len(), l.columns[j])
	var shared []string
	listed := make([]bool, ids.Len())
	for row, id := range ids.Of {
		if !listed[id] && l.origin.Sources[row] != l.origin.Sources[ids.First[id]] {
			listed[id], shared = true, append(shared, l.columns[j].Exact(row))
		}
	}
	if shared != nil {
		l.note("Column %q has %s in more than one of the tables, and each is one case. If they are different people, "+
			"give each table's IDs a prefix before concat, using With.", l.names[j], suggest.Listed(shared))
	}
}
