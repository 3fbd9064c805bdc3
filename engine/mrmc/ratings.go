package mrmc

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
)

// ratings are a study's table. Each slice has one entry per row.
type ratings struct {
	scores            data.Scores // a value of NaN is a missing read
	reader, treatment factor
	region            []string  // nil unless named
	text              []string  // the ratings as written; nil unless Positive names calls
	weight            []float64 // of each lesion within its image; nil means 1

	notes         []string      // what a reader of the results must know
	algorithmName string        // the value of reader that is the algorithm, or ""
	table         *data.Dataset // that the first rows came from; nil for marks
}

// panel names the only treatment of a study that has no such column.
const panel = "readers"

func readRatings(d *data.Dataset, o Readers) (*ratings, error) {
	if d == nil || d.Len() == 0 {
		return nil, errors.New("the data is empty")
	}
	if data.IsUnlabelled(d.Classes()) {
		return nil, data.ErrUnlabelled
	}
	r := &ratings{table: d}
	var err error
	if r.reader, err = readFactor(d, cmp.Or(o.Reader, "reader")); err != nil {
		return nil, cmp.Or(adviceForWideTable(d), fmt.Errorf("Reader: %w", err))
	}
	if err = r.readScores(cmp.Or(o.Score, "rating"), o.Positive != nil); err != nil {
		return nil, err
	}
	if r.treatment, err = readFactor(d, cmp.Or(o.Treatment, "treatment")); err != nil {
		if o.Treatment != "" {
			return nil, fmt.Errorf("Treatment: %w", err)
		}
		r.treatment = factor{of: make([]int, d.Len()), names: []string{panel}}
	}
	if o.Case != "" || r.scores.Case == nil {
		if r.scores.Case, err = d.Text(cmp.Or(o.Case, "case")); err != nil {
			return nil, fmt.Errorf("the ratings must say which case they are of; "+
				"load them with Table{Case: ...}, or set Case: %w", err)
		}
	}
	if i := slices.Index(r.scores.Case, ""); i >= 0 {
		return nil, fmt.Errorf("rating %d names no case; fill that in", i+1)
	}
	if level := slices.Index(r.reader.names, ""); level >= 0 {
		return nil, fmt.Errorf("rating %d names no reader; fill that in", slices.Index(r.reader.of, level)+1)
	}
	if o.Region != "" {
		if r.region, err = d.Text(o.Region); err != nil {
			return nil, fmt.Errorf("Region: %w", err)
		}
	}
	if o.AlgorithmScores.Value != nil {
		return r, r.addAlgorithm(o)
	}
	return r, r.findAlgorithm(o.Algorithm)
}

// adviceForWideTable says how to stack a table that has a row for each case,
// and so a column for each reader. For any other table it returns nil.
func adviceForWideTable(d *data.Dataset) error {
	names := columnNames(d)
	if len(names) < 2 || d.Cases() < d.Len() {
		return nil
	}
	numbered := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !strings.Contains(strings.ToLower(name), "reader")
	})
	if len(numbered) >= 2 {
		names = numbered
	}
	var quoted []string
	for _, name := range names[:min(len(names), 12)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(quoted) < len(names) {
		quoted = append(quoted, "...")
	}
	return fmt.Errorf(`no column names the reader of each rating; if each reader has a column, stack those first: `+
		`loadTable(path).Stack("reader", "rating", %s).Dataset()`, strings.Join(quoted, ", "))
}

// columnNames lists the features, then the kept columns.
func columnNames(d *data.Dataset) []string {
	names := d.Names()
	for _, c := range d.Parts().Kept {
		names = append(names, c.Name)
	}
	return names
}

// readScores reads the column of ratings, which may hold text if its calls are named.
func (r *ratings) readScores(column string, namedCalls bool) error {
	values, err := r.table.Ranks(column)
	if namedCalls {
		r.text, err = r.table.Text(column)
		values = numbersIn(r.text)
	}
	if err != nil {
		if text, errText := r.table.Text(column); errText == nil && len(factorOfText(text).names) <= 3 {
			return fmt.Errorf("Score: if column %q holds calls, name the positive ones, as in Positive: []string{%q}; "+
				"otherwise: %w", column, slices.Max(text), err)
		}
		return fmt.Errorf("Score: %w", err)
	}
	r.scores = data.ScoresOf(r.table, values)
	if i := slices.IndexFunc(r.scores.Truth, func(class int) bool { return class > 1 }); i >= 0 {
		return fmt.Errorf("rating %d is of a third class, %s; a reader study needs a truth with two classes",
			i+1, r.scores.Classes[r.scores.Truth[i]])
	}
	return nil
}

// numbersIn reads an empty cell as NaN, and a word as below every number.
func numbersIn(text []string) []float64 {
	values := make([]float64, len(text))
	for i, cell := range text {
		number, err := strconv.ParseFloat(cell, 64)
		switch {
		case cell == "":
			number = math.NaN()
		case err != nil:
			number = math.Inf(-1)
		}
		values[i] = number
	}
	return values
}

func (r *ratings) findAlgorithm(name string) error {
	if name == "" {
		return nil
	}
	i, err := data.Find("reader", name, r.reader.names)
	if err != nil {
		return fmt.Errorf("Algorithm: %w", err)
	}
	r.algorithmName = r.reader.names[i]
	return nil
}

// addAlgorithm appends a classifier's scores as the rows of one more reader.
func (r *ratings) addAlgorithm(o Readers) error {
	s := o.AlgorithmScores
	if err := checkAlgorithm(s); err != nil {
		return fmt.Errorf("AlgorithmScores: %w", err)
	}
	r.algorithmName = cmp.Or(o.Algorithm, "Algorithm")
	switch {
	case slices.Contains(r.reader.names, r.algorithmName):
		return fmt.Errorf("a reader is called %s already; set Algorithm to another name", r.algorithmName)
	case r.region != nil:
		return errors.New("AlgorithmScores name no Region; put them in the table as one more reader, and set Algorithm")
	}
	r.notes = slices.Clone(s.Notes)
	r.scores = data.Scores{
		Value:   slices.Concat(r.scores.Value, s.Value),
		Truth:   slices.Concat(r.scores.Truth, s.Truth),
		Case:    slices.Concat(r.scores.Case, s.Case),
		Classes: r.scores.Classes,
	}
	r.reader.extend(r.algorithmName, s.Len())
	r.treatment.extend("", s.Len())
	if r.text != nil {
		r.text = append(r.text, make([]string, s.Len())...)
	}
	return nil
}

// checkAlgorithm refuses scores that are not those of one fixed classifier on new cases.
func checkAlgorithm(s data.Scores) error {
	if err := s.Check(); err != nil {
		return err
	}
	apparent, err := s.Apparent()
	switch {
	case err != nil:
		return err
	case apparent:
		return errors.New("the classifier was trained on these cases, and the readers were not; " +
			"train it on other cases, and pass model.Score(cases)")
	case s.Case == nil:
		return errors.New("the scores name no cases; load the algorithm's data with Table{Case: ...}")
	case slices.Max(s.Truth) > 1:
		return errors.New("the scores have more than two classes; choose two with s.Versus(positive, negative)")
	case s.Validation != nil:
		return errors.New("the scores are cross-validated, and a reader study's intervals leave out the variance " +
			"of training; train one model on other cases, and pass model.Score(cases)")
	}
	return nil
}

func (r *ratings) weightOf(row int) float64 {
	if r.weight == nil {
		return 1
	}
	return r.weight[row]
}
