package table

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Options say what a table's columns mean and, where the file leaves it open, how
// it is written.
//
//cadxlab:options Table
type Options struct {
	Truth      string   // the column of classes; by default the only one that plainly is
	Positive   string   // the label of class 1, unless the two labels are a plain pair
	Classes    []string // all labels in order, the reference first
	Case       string   // the column of patients; by default one named "patient", "case" or the like
	Keep       []string // columns that stay readable, but are never features
	Ignore     []string // columns to leave out
	Features   []string // if given, the only features, even if they look like IDs; the rest are kept
	Categories []string // columns to turn into indicators, even if they hold numbers
	Missing    string   // "error" (the default), "drop" or "impute"

	Sheet         string   // of a workbook; needed when several hold tables
	Separator     string   // one character; " " is any run of spaces and tabs
	Decimal       string   // "." or ","; the other mark may then group thousands
	Encoding      string   // such as "windows-1252", for a file that is neither UTF-8 nor UTF-16
	HeaderRow     int      // the row that names the columns, counting from 1
	NoHeader      bool     // no row names the columns
	Names         []string // names for the columns, in place of the file's
	Skip          []int    // rows to leave out, counting from 1
	MissingValues []string // further spellings of a missing value, such as "-999"
	ShortRows     bool     // a row may end early, and its other cells are missing
}

// Load reads a dataset from CSV, TSV, space-separated text or XLSX, gzipped or
// not. It works out the separator, the decimal mark and the header; without a
// header the columns are x1, x2 and so on. Numeric columns are features, and a
// text column gives an indicator for each value but its first. IDs, dates and free
// text stay readable but are not features. A missing value is an error until
// Missing says what to do. Show the result to see what was read.
//
//	os.WriteFile("lesions.csv", []byte("patient;size;pathology\n007;12,5;benign\n012;21;malignant\n"), 0o644)
//	load("lesions.csv", Table{Truth: "pathology", Positive: "malignant", Case: "patient"})
//
//cadxlab:verb load
func Load(ctx context.Context, path string, options Options) (*data.Dataset, error) {
	var err error
	if options.Missing, err = suggest.Choose("Missing", options.Missing, "error", "drop", "impute"); err != nil {
		return nil, err
	}
	expected := slices.Concat([]string{options.Truth, options.Case}, options.Keep, options.Ignore, options.Features, options.Categories)
	if options.Truth == "" {
		expected = append(expected, truthNames[:]...)
	}
	layout := Layout{
		Sheet: options.Sheet, Separator: options.Separator, Decimal: options.Decimal, Encoding: options.Encoding,
		HeaderRow: options.HeaderRow, NoHeader: options.NoHeader, Names: options.Names, Skip: options.Skip,
		MissingValues: options.MissingValues, ShortRows: options.ShortRows,
	}
	var dataset *data.Dataset
	err = withMapping(func(m *mapping) (err error) {
		sheet := &Sheet{path: path, layout: layout, mapping: m}
		if err = sheet.read(ctx, expected); err == nil {
			dataset, err = newLoader(sheet, options).load(ctx)
		}
		return err
	})
	if err != nil {
		return nil, inFile(path, err)
	}
	return dataset, nil
}

// A role is what a column is for. Its value is the option that gives it.
type role string

const (
	undecided role = ""
	truth     role = "Truth"
	cases     role = "Case"
	kept      role = "Keep"
	ignored   role = "Ignore"
	feature   role = "Features"
	category  role = "Categories"
)

// A loader turns a sheet into a dataset.
type loader struct {
	*Sheet
	options Options
	roles   []role
	labels  map[int]levels // of the columns that have been read as text
}

func newLoader(sheet *Sheet, options Options) *loader {
	return &loader{Sheet: sheet, options: options, roles: make([]role, len(sheet.columns)), labels: map[int]levels{}}
}

func (l *loader) load(ctx context.Context) (*data.Dataset, error) {
	if l.Len() == 0 || len(l.columns) == 0 {
		return nil, errNoRows
	}
	for _, step := range []func() error{l.assignNamed, l.findTruth, l.findCase} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if err := l.assignRest(ctx); err != nil {
		return nil, err
	}
	if err := l.handleMissing(); err != nil {
		return nil, err
	}
	parts := data.Parts{Names: []string{}, Source: l.Source, Impute: l.options.Missing == "impute", Row: make([]int, l.Len())}
	for i := range parts.Row {
		parts.Row[i] = l.Line(i)
	}
	for j := range l.columns {
		if err := errors.Join(l.add(&parts, j), ctx.Err()); err != nil {
			return nil, err
		}
	}
	parts.Notes = l.Notes
	return data.New(parts)
}

// assignNamed gives the columns that the options name their roles.
func (l *loader) assignNamed() error {
	o := &l.options
	for _, named := range []struct {
		role  role
		names []string
	}{{truth, []string{o.Truth}}, {cases, []string{o.Case}}, {kept, o.Keep}, {ignored, o.Ignore}, {feature, o.Features}, {category, o.Categories}} {
		for _, name := range named.names {
			if name == "" {
				continue
			}
			found := l.matching(name)
			if len(found) == 0 || len(found) > 1 && named.role != ignored {
				_, err := l.Find(name)
				return err
			}
			for _, j := range found {
				if err := l.assign(j, named.role); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (l *loader) assign(j int, r role) error {
	switch had := l.roles[j]; {
	case had == undecided || had == r || had == feature && r == category:
		l.roles[j] = r
	case (had == truth || had == cases) && (r == kept || r == ignored): // it is never a feature anyway
	default:
		return fmt.Errorf("column %q is named in both %s and %s; choose one", l.columns[j].name, had, r)
	}
	return nil
}

// levelsOf reads a column as labels, once.
func (l *loader) levelsOf(j int) (levels, error) {
	if known, ok := l.labels[j]; ok {
		return known, nil
	}
	found, err := l.levels(j)
	if err == nil {
		l.labels[j] = found
	}
	return found, err
}

// handleMissing refuses missing values, or drops the rows that Missing gives up.
func (l *loader) handleMissing() error {
	var places []string
	var drop []bool
	count, sparse := 0, ""
	for j, r := range l.roles {
		c := &l.columns[j]
		if c.missing == 0 || r == kept || r == ignored || l.options.Missing == "impute" && (r == feature || r == category) {
			continue
		}
		if drop == nil {
			drop = make([]bool, l.Len())
		}
		var lines []int
		for i, value := range c.values {
			if _, isWord := positionOf(value); math.IsNaN(value) && !isWord {
				drop[i], lines = true, append(lines, l.Line(i))
			}
		}
		count += c.missing
		if 2*c.missing > l.Len() && (r == feature || r == category) {
			sparse = fmt.Sprintf(", or Ignore %q, which is mostly empty", c.name)
		}
		places = append(places, fmt.Sprintf("%d in column %q (row%s %s)", c.missing, c.name, strings.Repeat("s", min(1, c.missing-1)), listed(lines)))
	}
	if count == 0 {
		return nil
	}
	const shown = 8
	if len(places) > shown {
		places = append(places[:shown], "more in "+counted(len(places)-shown, "other column"))
	}
	left := len(without(drop, slices.Clone(drop)))
	summary := fmt.Sprintf("%s in %d of %d rows: %s", counted(count, "missing value"), l.Len()-left, l.Len(), strings.Join(places, ", "))
	switch {
	case l.options.Missing == "error":
		return fmt.Errorf(`%s; set Missing: "drop" or "impute"%s`, summary, sparse)
	case left == 0:
		return fmt.Errorf(`no row is complete, with %s; Ignore the sparsest columns, or set Missing: "impute"`, summary)
	}
	l.note("Dropped the rows with %s.", summary)
	l.dropRows(drop)
	return nil
}

func (l *loader) dropRows(drop []bool) {
	l.rows = without(drop, l.rows)
	for j := range l.columns {
		l.columns[j].values = without(drop, l.columns[j].values)
	}
	clear(l.labels)
}

// without deletes the marked values, in place.
func without[T any](drop []bool, values []T) []T {
	left := values[:0]
	for i, value := range values {
		if !drop[i] {
			left = append(left, value)
		}
	}
	return left
}

// add puts a column into the dataset, as its role asks.
func (l *loader) add(parts *data.Parts, j int) error {
	c, r := &l.columns[j], l.roles[j]
	switch r {
	case ignored:
		return nil
	case feature:
		for i := 0; c.forms&infinite != 0 && i < len(c.values); i++ {
			if math.IsInf(c.values[i], 0) {
				return l.CellError(i, j, "is infinite, which no feature can be; correct it, or list the column in Keep to use it as a score")
			}
		}
		parts.Names, parts.Features = append(parts.Names, c.name), append(parts.Features, c.values)
		return nil
	}
	found, err := l.levelsOf(j)
	if err != nil {
		return err
	}
	if found.merged[0] != "" && c.words > 0 {
		l.note("In column %q, took %q and %q as one value.", c.name, found.merged[0], found.merged[1])
	}
	readable := data.Column{Name: c.name, Text: found.text()}
	if c.words == 0 && l.checkMarks(j) == nil {
		readable.Numbers = c.values
	}
	parts.Kept = append(parts.Kept, readable)
	switch r {
	case truth:
		parts.Classes, parts.Truth, err = l.classes(j, found)
	case cases:
		parts.Case = readable.Text
	case category:
		err = l.addIndicators(parts, j, found)
	}
	return err
}
