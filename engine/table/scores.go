package table

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
)

// A file of scores is their Table with more columns, whose names start with storedPrefix.
// One of those holds, in its first row, a record of all that is not a value per row.
const (
	storedPrefix  = "cadxlab "
	scoresFormat  = "cadxlab-scores"
	scoresVersion = 1
)

type scoresRecord struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Rows    int    `json:"rows"`

	Classes    []string  `json:"classes"`
	Source     string    `json:"source,omitempty"`
	Prior      []float64 `json:"prior,omitempty"`
	Prevalence float64   `json:"prevalence,omitempty"`
	Notes      []string  `json:"notes,omitempty"`

	Own  []string     `json:"own"` // the names of the scores' own columns
	Kept []keptRecord `json:"kept,omitempty"`

	Folds     int         `json:"folds,omitempty"`
	FoldNames []string    `json:"foldNames,omitempty"` // unless they count from 1
	By        string      `json:"by,omitempty"`
	Priors    [][]float64 `json:"priors,omitempty"`
	Repeats   int         `json:"repeats,omitempty"`
	Refits    bool        `json:"refits,omitempty"`
}

type keptRecord struct {
	Name   string   `json:"name"`
	Column string   `json:"column,omitempty"` // its name in the file, if that differs
	Order  []string `json:"order,omitempty"`
}

var refitNames = [...]string{"usual", "without next", "without previous"}

// SaveScores writes scores as a table from which LoadScores gives them back, with the same intervals.
func SaveScores(ctx context.Context, path string, s data.Scores) error {
	if strings.EqualFold(filepath.Ext(path), ".json") {
		return errors.New("scores are saved as .csv, .tsv, .xlsx or .parquet; for JSON, save their Table()")
	}
	own, kept, err := s.Columns()
	if err != nil {
		return err
	}
	w := &scoresWriter{columns: own, record: scoresRecord{
		Format: scoresFormat, Version: scoresVersion, Rows: s.Len(), Own: column.Names(own),
		Classes: s.Classes, Source: s.Source, Prior: s.Prior, Prevalence: s.Prevalence, Notes: s.Notes,
	}}
	w.addKept(kept)
	w.add(frame.Ints("class", s.Truth))
	if s.Row != nil {
		w.add(frame.Ints("row", s.Row))
	}
	if s.Sources != nil {
		w.add(frame.Text("source", s.Sources))
	}
	if len(s.LogOdds) == s.Len() {
		w.add(frame.Numbers("log odds", s.LogOdds))
	}
	if err := w.addValidation(ctx, s); err != nil {
		return err
	}
	record, err := json.Marshal(w.record)
	if err != nil {
		return err
	}
	cells := make([]string, s.Len())
	cells[0] = string(record)
	w.add(frame.Text("record", cells))
	table, err := frame.New(w.columns...)
	if err != nil {
		return err
	}
	return Save(ctx, path, table)
}

type scoresWriter struct {
	columns []column.Column
	record  scoresRecord
}

func (w *scoresWriter) add(c column.Column) {
	c.Name = storedPrefix + c.Name
	w.columns = append(w.columns, c)
}

func (w *scoresWriter) addKept(kept []column.Column) {
	for _, c := range kept {
		record := keptRecord{Name: c.Name, Order: c.Order}
		j := slices.Index(w.record.Own, c.Name)
		if j < 0 || !slices.Equal(column.Texts(&c), column.Texts(&w.columns[j])) {
			if j >= 0 {
				c.Name = column.Unused(c.Name, slices.Concat(column.Names(w.columns), column.Names(kept)))
				record.Column = c.Name
			}
			w.columns = append(w.columns, c)
		}
		w.record.Kept = append(w.record.Kept, record)
	}
}

func (w *scoresWriter) addValidation(ctx context.Context, s data.Scores) error {
	v := s.Validation
	if v == nil {
		return nil
	}
	variants := s.Variants()
	w.record.Folds = max(len(v.Names), slices.Max(v.Fold)+1)
	w.record.By, w.record.Priors = v.By, variants.Priors
	if !slices.Equal(v.Names, countedNames(w.record.Folds)) {
		w.record.FoldNames = v.Names
	}
	w.record.Repeats = len(variants.Repeats)
	for r, repeat := range variants.Repeats {
		w.addVariant(fmt.Sprint("repeat ", r+1), repeat)
	}
	if variants.Refits == nil {
		return nil
	}
	refits, err := variants.Refits(ctx)
	if refits == nil {
		return err
	}
	w.record.Refits = true
	w.add(frame.Ints("refit fold", refits.Fold))
	for k, variant := range []data.Scores{refits.Usual, refits.WithoutNext, refits.WithoutPrevious} {
		w.addVariant(refitNames[k], variant)
	}
	return nil
}

func countedNames(n int) (names []string) {
	for k := range n {
		names = append(names, strconv.Itoa(k+1))
	}
	return names
}

// addVariant stores other scores of the same rows. Their log-odds are needed only where a probability has lost them.
func (w *scoresWriter) addVariant(name string, s data.Scores) {
	const recoverable = 10
	w.add(frame.Numbers(name, s.Value))
	if slices.ContainsFunc(s.LogOdds, func(x float64) bool { return math.Abs(x) > recoverable }) {
		w.add(frame.Numbers(name+" log odds", s.LogOdds))
	}
	for class := 0; len(s.Posterior) > 0 && class < len(s.Posterior[0]); class++ {
		probabilities := make([]float64, s.Len())
		for i, row := range s.Posterior {
			probabilities[i] = row[class]
		}
		w.add(frame.Numbers(fmt.Sprint(name, " class ", class), probabilities))
	}
}
