package table

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
)

// Options say what a table's columns mean and, where the file leaves it open, how it is
// written. Keep, Ignore, Features and Categories take patterns, such as "diagnostics_*".
//
//cadxlab:options Table
type Options struct {
	Truth      string              // the column of classes; by default the only one that plainly is
	Positive   string              // the label of class 1, unless the labels are a plain pair; all others are class 0
	Classes    []string            // all labels in order, the reference first
	Merge      map[string][]string // for a class, the other labels of the truth that belong to it
	Unlabelled bool                // the rows have no truth yet, and are to be scored

	Case       string              // the column of patients; by default one named "patient", "case" or the like
	Keep       []string            // columns that stay readable, but are never features
	Ignore     []string            // columns to leave out
	Features   []string            // if given, the only features; the rest are kept. A pattern takes no ID or the like
	Categories []string            // columns to turn into indicators, even if they hold numbers
	Order      map[string][]string // for a column of ratings or grades, its values from lowest to highest
	Missing    string              // "error" (the default), "drop" or "impute"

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

func (o *Options) layout() Layout {
	return Layout{
		Sheet: o.Sheet, Separator: o.Separator, Decimal: o.Decimal, Encoding: o.Encoding,
		HeaderRow: o.HeaderRow, NoHeader: o.NoHeader, Names: o.Names, Skip: o.Skip,
		MissingValues: o.MissingValues, ShortRows: o.ShortRows,
	}
}

// expected lists the names by which the header can be known.
func (o *Options) expected() []string {
	ordered := slices.Sorted(maps.Keys(o.Order))
	names := slices.Concat([]string{o.Truth, o.Case}, o.Keep, o.Ignore, o.Features, o.Categories, ordered)
	if o.Truth == "" {
		names = append(names, truthNames[:]...)
	}
	return names
}

// Load reads a dataset from a file: it is loadTable and Dataset in one step. Numeric
// columns are features, and a text column gives an indicator for each value but its first.
// IDs, dates, free text and bookkeeping stay readable but are not features. A missing value
// is an error until Missing says what to do. Show the result to see what was read.
//
//	path := tempFile("lesions.csv")
//	os.WriteFile(path, []byte("patient;size;pathology\n007;12,5;benign\n012;21;malignant\n"), 0o644)
//	load(path, Table{Truth: "pathology", Positive: "malignant", Case: "patient"})
//
//cadxlab:verb load
func Load(ctx context.Context, path string, options Options) (*data.Dataset, error) {
	file, err := readContents(ctx, path, options.layout(), options.Case, options.expected())
	if err != nil {
		return nil, inFile(path, err)
	}
	dataset, err := file.dataset(ctx, options)
	if err != nil {
		return nil, inFile(path, err)
	}
	return dataset, nil
}

// LoadTable reads a table from CSV, TSV, space-separated text, XLSX, Parquet, ARFF or iMRMC
// input, gzipped or not. It works out the separator, the decimal mark and the header; without a
// header the columns are x1, x2 and so on. Join, With, Stack and concat prepare the table,
// and Dataset says what its columns mean.
//
//	path := tempFile("clinical.csv")
//	os.WriteFile(path, []byte("patient,age,diagnosed\n007,54,2021-03-01\n012,61,2021-04-15\n"), 0o644)
//	loadTable(path)
//
//cadxlab:verb loadTable
func LoadTable(ctx context.Context, path string, layout Layout) (*frame.Frame, error) {
	file, err := readContents(ctx, path, layout, "", nil)
	if err != nil {
		return nil, inFile(path, err)
	}
	table, err := file.frame(layout)
	if err != nil {
		return nil, inFile(path, err)
	}
	return table, nil
}

// Dataset gives a table's columns their roles, by the same options and rules as load. The
// rows keep their identity. A column that the truth was computed from is not a feature unless named.
//
//	t := tabulate(Row{"size": 12.5, "days": 400}, Row{"size": 8, "days": 900})
//	t.With("early", func(r Row) any { return r.Float("days") < 730 }).Dataset(Table{Truth: "early"})
//
//cadxlab:method Dataset
func Dataset(ctx context.Context, f *frame.Frame, options Options) (*data.Dataset, error) {
	if f == nil {
		return nil, errors.New("the table is nil")
	}
	layout := reflect.ValueOf(options.layout())
	for field, value := range layout.Fields() {
		if !value.IsZero() && field.Name != "MissingValues" {
			return nil, fmt.Errorf("%s says how a file is written, so it belongs in loadTable's Layout", field.Name)
		}
	}
	table := contentsOf(f)
	table.blank(options.MissingValues)
	return table.dataset(ctx, options)
}
