package validate

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
)

var figures = regexp.MustCompile(`\b\d[\d.,e+-]*`)

// CountNotes gives each kind of note that some folds made, once, with their number.
// Notes that differ only in their figures are of one kind, and the first stands for all.
func CountNotes(byFold [][]string) []string {
	var kinds, notes []string
	var counts []int
	for _, ofFold := range byFold {
		var counted []int
		for _, note := range ofFold {
			kind := figures.ReplaceAllString(note, "")
			k := slices.Index(kinds, kind)
			if k < 0 {
				k = len(kinds)
				kinds = append(kinds, kind)
				notes = append(notes, note)
				counts = append(counts, 0)
			}
			if !slices.Contains(counted, k) {
				counted = append(counted, k)
				counts[k]++
			}
		}
	}
	for k, note := range notes {
		notes[k] = fmt.Sprintf("In %d of %d folds: %s", counts[k], len(byFold), note)
	}
	return notes
}

func foldNotes(parts []data.Scores) []string {
	byFold := make([][]string, len(parts))
	for fold, part := range parts {
		byFold[fold] = part.Notes
	}
	return CountNotes(byFold)
}
