package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/internal/scan"
)

// Parts are a Dataset's contents as plain slices, from which one is made and by which classifiers
// read it. Every slice but Names, Classes, Kept and Notes has one entry per row.
type Parts struct {
	Names    []string    // of the features
	Features [][]float64 // one slice per feature; NaN is a missing value
	Truth    []int       // class numbers
	Classes  []string    // by default "0", "1" and so on
	Case     []string    // nil when every row is its own case
	Kept     []Column    // readable, but never features
	Impute   bool        // missing values are allowed, and classifiers fill them in
	Source   string      // names the origin, such as a file's hash; by default a hash of the contents
	Sources  []string    // each row's origin, where the rows come from several; otherwise nil
	Row      []int       // each row's number in its origin; by default 0, 1 and so on
	Notes    []string    // what a reader decided, shown with the dataset
	Lineage  Lineage     // for the checks on leakage; New starts one
}

// Parts returns a view of a dataset's contents, in constant time. It is read-only.
//
//cadxlab:hide
func (d *Dataset) Parts() Parts {
	origin := d.table.Origin()
	_, notes := d.table.Caption()
	return Parts{
		Names: d.names, Features: d.features, Kept: d.kept(), Notes: notes,
		Truth: d.truth, Classes: d.classes, Case: d.cases, Impute: d.impute,
		Source: origin.Source, Sources: origin.Sources, Row: origin.Row, Lineage: d.lineage,
	}
}

// New checks the parts and takes them over: the caller must not change them.
func New(p Parts) (*Dataset, error) {
	if len(p.Truth) == 0 {
		return nil, errors.New("the table is empty: it has no rows")
	}
	if p.Names == nil {
		p.Names = DefaultNames(len(p.Features))
	}
	if err := errors.Join(p.checkShape(), p.fillClasses()); err != nil {
		return nil, err
	}
	table, err := frame.New(columnsOf(p.Names, p.Features, p.Kept)...)
	if err != nil {
		return nil, err
	}
	if len(table.Columns()) > 0 && table.Len() != len(p.Truth) {
		return nil, fmt.Errorf("column %q has %d values for %d rows", table.Names()[0], table.Len(), len(p.Truth))
	}
	if err := p.checkValues(); err != nil {
		return nil, err
	}
	if p.Row == nil {
		p.Row = column.Sequence(len(p.Truth))
	}
	if p.Source == "" {
		p.Source = SourceOf(p.Truth, p.Features)
	}
	return p.datasetOf(table), nil
}

// datasetOf gives a table of the parts' columns their roles, origin and notes.
func (p *Parts) datasetOf(table *frame.Frame) *Dataset {
	p.begin()
	origin := frame.Origin{Source: p.Source, Sources: p.Sources, Row: p.Row}
	return &Dataset{
		table: *table.WithOrigin(origin).Noted(p.Notes...), names: p.Names, features: p.Features,
		truth: p.Truth, classes: p.Classes, cases: p.Case, impute: p.Impute, lineage: p.Lineage,
	}
}

func (p *Parts) checkShape() error {
	n := len(p.Truth)
	if len(p.Names) != len(p.Features) {
		return fmt.Errorf("there are %d features but %d names", len(p.Features), len(p.Names))
	}
	if p.Case != nil && len(p.Case) != n || p.Row != nil && len(p.Row) != n || p.Sources != nil && len(p.Sources) != n {
		return fmt.Errorf("cases, sources and row numbers need one entry for each of the %d rows", n)
	}
	if p.Row != nil && (slices.Min(p.Row) < 0 || slices.Max(p.Row) > math.MaxInt32) {
		return fmt.Errorf("row numbers must be from 0 to %d", math.MaxInt32)
	}
	return nil
}

// maxClasses stops a column of measurements or IDs from passing as classes.
const maxClasses = 1000

func (p *Parts) fillClasses() error {
	limit := maxClasses
	if p.Classes != nil {
		limit = len(p.Classes)
	}
	for i, class := range p.Truth {
		if class < 0 || class >= limit {
			return fmt.Errorf("row %d has class %d; classes are numbered from 0 to %d", i+1, class, limit-1)
		}
	}
	if p.Classes == nil {
		for class := range max(2, slices.Max(p.Truth)+1) {
			p.Classes = append(p.Classes, strconv.Itoa(class))
		}
	}
	return nil
}

func (p *Parts) checkValues() error {
	for j, feature := range p.Features {
		if scan.FirstNonFinite(feature) < 0 {
			continue
		}
		for i, x := range feature {
			if math.IsInf(x, 0) || math.IsNaN(x) && !p.Impute {
				return fmt.Errorf("row %d of column %q is %v; features must be finite numbers", i+1, p.Names[j], x)
			}
		}
	}
	return nil
}
