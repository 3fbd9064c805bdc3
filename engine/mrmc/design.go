package mrmc

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
)

// A design is a complete table of readings. An algorithm is its first
// treatment, with the same reading for every reader.
type design struct {
	treatments, readers []string
	readings            []data.Scores // treatment by treatment, with the cases in one order
	algorithm           bool
	clustered           bool // a case has several rows in a reading
	positives           int  // cases
}

// panel names the only treatment of a study that has no such column.
const panel = "readers"

// columns are a study's table, a row for each rating.
type columns struct {
	scores            data.Scores
	reader, treatment []string
	region            []string // nil unless named
}

func readColumns(d *data.Dataset, o Readers) (c columns, err error) {
	if d == nil || d.Len() == 0 {
		return c, errors.New("the data is empty")
	}
	if c.scores, err = d.Scores(cmp.Or(o.Score, "rating")); err != nil {
		return c, fmt.Errorf("Score: %w", err)
	}
	if c.reader, err = d.Text(cmp.Or(o.Reader, "reader")); err != nil {
		return c, fmt.Errorf("Reader: %w", err)
	}
	if c.treatment, err = d.Text(cmp.Or(o.Treatment, "treatment")); err != nil {
		if o.Treatment != "" {
			return c, fmt.Errorf("Treatment: %w", err)
		}
		c.treatment = slices.Repeat([]string{panel}, d.Len())
	}
	if o.Case != "" || c.scores.Case == nil {
		if c.scores.Case, err = d.Text(cmp.Or(o.Case, "case")); err != nil {
			return c, fmt.Errorf("the ratings must say which case they are of; load them with Table{Case: ...}, or set Case: %w", err)
		}
	}
	if i := slices.Index(c.scores.Case, ""); i >= 0 {
		return c, fmt.Errorf("rating %d names no case; fill that in", i+1)
	}
	if o.Region != "" {
		if c.region, err = d.Text(o.Region); err != nil {
			return c, fmt.Errorf("Region: %w", err)
		}
	}
	return c, nil
}

// checkFactors refuses a column that the options do not name, under each of whose
// values the readers rate the same cases again. Its values would be pooled.
func (c columns) checkFactors(d *data.Dataset) error {
	ids := make([]string, d.Len())
	for i := range ids {
		if ids[i] = c.reader[i] + "\x00" + c.treatment[i] + "\x00" + c.scores.Case[i]; c.region != nil {
			ids[i] += "\x00" + c.region[i]
		}
	}
	names := data.CrossedColumns(d, data.GroupCases(ids, c.scores.Truth))
	if names == nil {
		return nil
	}
	name := slices.MinFunc(names, func(a, b string) int { return len(a) - len(b) }) // a text column, before its indicators
	remedy := fmt.Sprintf("set Treatment: %q", name)
	if c.treatment[0] != panel {
		remedy = "keep one with Where, or join the two columns into one"
	}
	return fmt.Errorf("the readers rate each case once for each value of column %q; if those are treatments, %s; if they are regions of a case, set Region: %[1]q", name, remedy)
}

func newDesign(table *data.Dataset, options Readers) (*design, error) {
	c, err := readColumns(table, options)
	if err != nil {
		return nil, err
	}
	d := &design{algorithm: options.Algorithm != ""}
	algorithm := ""
	if d.algorithm {
		everyone := levels(c.reader)
		i, err := data.Find("reader", options.Algorithm, everyone)
		if err != nil {
			return nil, fmt.Errorf("Algorithm: %w", err)
		}
		algorithm = everyone[i]
	}
	rowsOf := map[[2]string][]int{}
	var machine []int
	for i := 0; i < len(c.reader); i++ {
		if key := [2]string{c.treatment[i], c.reader[i]}; !d.algorithm || key[1] != algorithm {
			rows := append(rowsOf[key], i)
			for ; i+1 < len(c.reader) && key == [2]string{c.treatment[i+1], c.reader[i+1]}; i++ { // a reading's rows are often together
				rows = append(rows, i+1)
			}
			rowsOf[key] = rows
		} else if machine = append(machine, i); c.treatment[i] != c.treatment[machine[0]] {
			return nil, fmt.Errorf("the algorithm has ratings under treatments %s and %s; keep one with Where", c.treatment[machine[0]], c.treatment[i])
		}
	}
	if len(rowsOf) == 0 {
		return nil, errors.New("there is no reader besides the algorithm")
	}
	for key := range rowsOf {
		d.treatments, d.readers = append(d.treatments, key[0]), append(d.readers, key[1])
	}
	d.treatments, d.readers = levels(d.treatments), levels(d.readers)
	if readings := len(d.treatments) * len(d.readers); readings > 2*len(rowsOf)+100 {
		return nil, fmt.Errorf("the design is incomplete: %d readers and %d treatments make %d readings, but the data has %d",
			len(d.readers), len(d.treatments), readings, len(rowsOf))
	}
	var rows [][]int
	for _, treatment := range d.treatments {
		for _, reader := range d.readers {
			rows = append(rows, rowsOf[[2]string{treatment, reader}])
		}
	}
	if d.algorithm {
		if _, err := strconv.ParseFloat(algorithm, 64); err == nil || slices.Contains(d.treatments, algorithm) {
			algorithm = "Algorithm " + algorithm
		}
		d.treatments = slices.Insert(d.treatments, 0, algorithm)
		rows = append(slices.Repeat([][]int{machine}, len(d.readers)), rows...)
	}
	if err = d.fill(c.scores, rows); err != nil || d.clustered {
		err = cmp.Or(c.checkFactors(table), err)
	}
	return d, err
}

// levels lists the different values in order, numbers by their size.
func levels(values []string) []string {
	seen := map[string]float64{}
	for _, value := range values {
		if _, ok := seen[value]; !ok {
			number, err := strconv.ParseFloat(value, 64)
			if seen[value] = number; err != nil {
				seen[value] = math.Inf(1)
			}
		}
	}
	return slices.SortedFunc(maps.Keys(seen), func(a, b string) int { return cmp.Or(cmp.Compare(seen[a], seen[b]), cmp.Compare(a, b)) })
}

func (d *design) describe(reading int) string {
	treatment, reader := d.treatments[reading/len(d.readers)], d.readers[reading%len(d.readers)]
	switch {
	case d.algorithm && reading < len(d.readers):
		return treatment
	case treatment == panel:
		return "reader " + reader
	}
	return "reader " + reader + ", treatment " + treatment
}

// fill checks that every reading holds the same rows of the same cases, and puts them in one order.
func (d *design) fill(s data.Scores, rows [][]int) error {
	cases := data.GroupCases(s.Case, s.Truth)
	names := make([]string, len(cases.Class))
	for i, number := range cases.Of {
		names[number] = s.Case[i]
	}
	count := func(rows []int) [][2]int {
		counts := make([][2]int, len(names))
		for _, i := range rows {
			counts[cases.Of[i]][min(s.Truth[i], 1)]++
		}
		return counts
	}
	if err := d.checkComplete(rows, names, count); err != nil {
		return err
	}
	first := count(rows[0])
	for reading, r := range rows {
		for number, counts := range count(r) {
			if counts != first[number] {
				return d.unlike(reading, names[number], counts, first[number])
			}
		}
		if byCase := func(i, j int) int { return cases.Of[i] - cases.Of[j] }; !slices.IsSortedFunc(r, byCase) {
			r = slices.SortedStableFunc(slices.Values(r), byCase)
		}
		d.readings = append(d.readings, data.SubsetScores(s, r))
	}
	for _, class := range cases.Class {
		d.positives += min(class, 1)
	}
	d.clustered = len(rows[0]) > len(names)
	return nil
}

func (d *design) checkComplete(rows [][]int, names []string, count func([]int) [][2]int) error {
	const listed = 5
	var gaps []string
	for reading, r := range rows {
		var lacking []string
		for number, counts := range count(r) {
			if counts == [2]int{} {
				lacking = append(lacking, names[number])
			}
		}
		switch {
		case len(lacking) == len(names):
			gaps = append(gaps, d.describe(reading)+" has no ratings")
		case len(lacking) > 0:
			gaps = append(gaps, d.describe(reading)+" lacks case "+abridge(lacking, listed, ", "))
		}
	}
	if gaps == nil {
		return nil
	}
	return fmt.Errorf("the design is incomplete: %s; every reader must rate every case under every treatment, so add those ratings, or drop the cases or readers with Except",
		abridge(slices.Compact(gaps), listed, "; "))
}

// unlike says how a case's rows differ between a reading and the first.
func (d *design) unlike(reading int, name string, counts, first [2]int) error {
	if rows, firstRows := counts[0]+counts[1], first[0]+first[1]; rows != firstRows {
		return fmt.Errorf("case %s is rated %d times by %s but %d by %s; remove the repeated rows", name, rows, d.describe(reading), firstRows, d.describe(0))
	}
	return fmt.Errorf("the truth of case %s differs between %s and %s", name, d.describe(0), d.describe(reading))
}

func abridge(items []string, most int, separator string) string {
	if len(items) <= most {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], separator), len(items)-most)
}
