package table

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/spelling"
)

// LoadScores reads scores that save wrote, with their cases, folds, kept columns and identity.
// They give the same intervals as before, and still pair with other scores of the same rows.
//
//	s := crossValidate(example("wdbc"), func(d *Dataset) Classifier { return trainLDA(d) })
//	save(tempFile("scores.csv"), s)
//	roc(loadScores(tempFile("scores.csv")))
//
//cadxlab:verb loadScores
func LoadScores(ctx context.Context, path string) (data.Scores, error) {
	file, err := readContents(ctx, path, Layout{}, "case",
		[]string{"score", storedPrefix + "class", storedPrefix + "record"})
	if err != nil {
		return data.Scores{}, inFile(path, err)
	}
	r := &scoresReader{contents: file}
	if err := r.readRecord(); err != nil {
		return data.Scores{}, inFile(path, err)
	}
	s := r.scores()
	if r.err != nil {
		return data.Scores{}, inFile(path, r.err)
	}
	return s, nil
}

// A scoresReader keeps its first error, and gives zeros after it.
type scoresReader struct {
	*contents
	record scoresRecord
	saved  []string // the names that the record says the file's own and kept columns had
	err    error
}

// position finds a column under any spelling of its name, or returns -1. It passes
// over a column that is closer to another saved name, as "fold_" is beside "fold".
func (r *scoresReader) position(name string) int {
	names, saved := column.Names(r.columns), r.saved
	if !slices.Contains(saved, name) {
		saved = append(slices.Clip(saved), name)
	}
	position := -1
	for _, j := range column.Named(name, names) {
		meant := column.Gather(saved, column.Named(names[j], saved))
		if !slices.Contains(meant, name) {
			continue
		}
		if position >= 0 || len(meant) > 1 {
			r.err = cmp.Or(r.err, fmt.Errorf("it is not clear which column was saved as %q; "+
				"spell the names as they were saved, or save the scores again", name))
		}
		position = j
	}
	return position
}

func (r *scoresReader) readRecord() error {
	j := r.position(storedPrefix + "record")
	if j < 0 && r.position(storedPrefix+"class") < 0 {
		return errors.New(`it does not hold scores as save writes them; read another program's scores with ` +
			`load(path, Table{Case: "patient", Keep: []string{"score"}}).Scores("score"), using your columns' names`)
	}
	var records []string
	if j >= 0 {
		records = column.LevelsOf(&r.columns[j]).Names
	}
	switch {
	case len(records) == 0:
		return fmt.Errorf("the cell of column %q that described the scores is gone; save them again, "+
			"and choose rows with Where after loading", storedPrefix+"record")
	case len(records) > 1:
		return errors.New("it mixes the rows of several files of scores; load each file by itself")
	}
	if err := json.Unmarshal([]byte(records[0]), &r.record); err != nil || r.record.Format != scoresFormat {
		return fmt.Errorf("the cell of column %q is damaged; save the scores again", storedPrefix+"record")
	}
	if r.record.Version > scoresVersion {
		return fmt.Errorf("the scores are of version %d, and this cadxlab reads up to %d; upgrade it",
			r.record.Version, scoresVersion)
	}
	if r.Len() > r.record.Rows {
		return fmt.Errorf("it has %d rows, but %d were saved; save the scores again", r.Len(), r.record.Rows)
	}
	r.saved = slices.Clone(r.record.Own)
	for _, kept := range r.record.Kept {
		if name := kept.nameInFile(); !slices.Contains(r.saved, name) {
			r.saved = append(r.saved, name)
		}
	}
	return nil
}

func (k keptRecord) nameInFile() string { return spelling.Tidy(cmp.Or(k.Column, k.Name)) }

func (r *scoresReader) has(name string) bool { return r.position(name) >= 0 }

// filled returns a column that must be there, with no missing value.
func (r *scoresReader) filled(name string) *column.Column {
	j := r.position(name)
	if j < 0 {
		r.err = cmp.Or(r.err, fmt.Errorf("the column %q is gone; save the scores again", name))
	}
	for row := 0; r.err == nil && row < r.Len(); row++ {
		if r.err = r.faults[j]; r.err == nil && r.columns[j].Missing(row) {
			r.err = r.cellError(row, j, "is missing; save the scores again")
		}
	}
	if r.err != nil {
		return &column.Column{Numbers: make([]float64, r.Len())}
	}
	return &r.columns[j]
}

func (r *scoresReader) numbers(name string) []float64 {
	c := r.filled(name)
	if c.IsText() {
		row := max(0, slices.IndexFunc(c.Numbers, math.IsNaN))
		r.err = r.cellError(row, r.position(name),
			fmt.Sprintf("holds %q, which is not a number", shortened(c.Exact(row))))
		return make([]float64, r.Len())
	}
	return slices.Clone(c.Numbers)
}

// indexes reads whole numbers that count from first, as numbers from 0 to below limit.
func (r *scoresReader) indexes(name string, first, limit int) []int {
	indexes := make([]int, r.Len())
	for row, x := range r.numbers(name) {
		if x -= float64(first); r.err == nil && (x != math.Trunc(x) || x < 0 || x >= float64(limit)) {
			r.err = r.cellError(row, r.position(name), "is out of range; save the scores again")
		}
		if r.err == nil {
			indexes[row] = int(x)
		}
	}
	return indexes
}

// rowsOf turns some columns into one slice per row, and none into nil.
func (r *scoresReader) rowsOf(names []string) (rows [][]float64) {
	for _, name := range names {
		if rows == nil {
			rows = make([][]float64, r.Len())
		}
		for row, x := range r.numbers(name) {
			rows[row] = append(rows[row], x)
		}
	}
	return rows
}

func (r *scoresReader) scores() data.Scores {
	record := &r.record
	s := data.Scores{
		Value: r.numbers("score"), Classes: record.Classes, Source: record.Source,
		Prior: record.Prior, Prevalence: record.Prevalence, Notes: record.Notes,
	}
	const mostClasses = 1000
	s.Truth = r.indexes(storedPrefix+"class", 0, cmp.Or(len(record.Classes), mostClasses))
	r.checkTruth(s)
	if slices.Contains(record.Own, "case") {
		s.Case = slices.Clone(column.Texts(r.filled("case")))
	}
	isOther := func(name string) bool { return !strings.HasPrefix(name, "P(") }
	s.Posterior = r.rowsOf(slices.DeleteFunc(slices.Clone(record.Own), isOther))
	if r.has(storedPrefix + "row") {
		s.Row = r.indexes(storedPrefix+"row", 0, math.MaxInt32)
	}
	if r.has(storedPrefix + "source") {
		s.Sources = column.Texts(r.filled(storedPrefix + "source"))
	}
	if slices.Contains(record.Own, "seen") {
		for _, seen := range column.Texts(r.filled("seen")) {
			s.Seen = append(s.Seen, strings.EqualFold(seen, "true"))
		}
	}
	if r.has(storedPrefix + "log odds") {
		s.LogOdds = r.numbers(storedPrefix + "log odds")
	}
	if r.Len() < record.Rows {
		s.Notes = append(s.Notes, fmt.Sprintf("The file has %d of the %d rows that were saved.", r.Len(), record.Rows))
	}
	return r.validated(r.withKept(s))
}

// checkTruth refuses a label that was edited without its class number.
func (r *scoresReader) checkTruth(s data.Scores) {
	j := r.position("truth")
	if j < 0 || r.err != nil || s.Classes == nil || !slices.Contains(r.record.Own, "truth") {
		return
	}
	numbers := r.columns[r.position(storedPrefix+"class")]
	for _, row := range column.Group(r.Len(), r.columns[j], numbers).First {
		label, class := strings.TrimPrefix(r.columns[j].Exact(row), "'"), s.Classes[s.Truth[row]]
		if label != "" && classKey(label) != classKey(class) {
			r.err = r.cellError(row, j, fmt.Sprintf("holds %q, but column %q says %q; make them agree",
				label, numbers.Name, class))
		}
	}
}

func (r *scoresReader) withKept(s data.Scores) data.Scores {
	if r.record.Kept == nil || r.err != nil {
		return s
	}
	parts := data.Parts{
		Names: []string{}, Truth: slices.Clone(s.Truth), Classes: slices.Clone(s.Classes), Case: slices.Clone(s.Case),
		Source: s.Source, Sources: slices.Clone(s.Sources), Row: slices.Clone(s.Row),
	}
	for _, kept := range r.record.Kept {
		if j := r.position(kept.nameInFile()); j >= 0 { // an empty column may be gone
			c := r.columns[j]
			if c.Name, c.Order = kept.Name, kept.Order; c.IsText() {
				c.Numbers = nil
			}
			parts.Kept = append(parts.Kept, c)
		}
	}
	rows, err := data.New(parts)
	r.err = cmp.Or(r.err, err)
	return s.WithRows(rows)
}

func (r *scoresReader) validated(s data.Scores) data.Scores {
	record := &r.record
	if record.Folds <= 0 || r.err != nil {
		return s
	}
	const mostFolds = 1 << 24
	v := data.Validation{Fold: r.indexes("fold", 1, record.Folds), Names: record.FoldNames, By: record.By}
	if v.Names == nil {
		v.Names = countedNames(min(record.Folds, mostFolds))
	}
	variants := data.Variants{Priors: record.Priors}
	for repeat := 1; repeat <= record.Repeats && r.err == nil; repeat++ {
		variants.Repeats = append(variants.Repeats, r.variant(s, fmt.Sprint("repeat ", repeat)))
	}
	if record.Refits {
		refits := &data.Refits{
			Fold:            r.indexes(storedPrefix+"refit fold", 0, record.Folds),
			Usual:           r.variant(s, refitNames[0]),
			WithoutNext:     r.variant(s, refitNames[1]),
			WithoutPrevious: r.variant(s, refitNames[2]),
		}
		variants.Refits = func(context.Context) (*data.Refits, error) { return refits, nil }
	}
	return s.Validated(v, variants)
}

// variant returns a copy of the scores with the values that are stored under a name.
func (r *scoresReader) variant(s data.Scores, name string) data.Scores {
	name = storedPrefix + name
	variant := s.Clone()
	variant.Value, variant.LogOdds = r.numbers(name), nil
	if r.has(name + " log odds") {
		variant.LogOdds = r.numbers(name + " log odds")
	} else if s.LogOdds != nil {
		variant.LogOdds = variant.Logits()
	}
	var classes []string
	for class := 0; s.Posterior != nil && class < len(s.Posterior[0]); class++ {
		classes = append(classes, fmt.Sprint(name, " class ", class))
	}
	variant.Posterior = r.rowsOf(classes)
	return variant
}
