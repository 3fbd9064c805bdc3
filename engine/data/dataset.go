// Package data holds what every method shares: labelled rows, the scores that a
// classifier gives them, and splits that keep a case together.
//
// A [Dataset] is a table whose columns have roles. Package table makes one from a file or a frame,
// and [New] from [Parts]. Its features are laid out as classifiers read them, one slice per
// feature, with text already turned into indicators. [Dataset.Table] gives the frame back.
//
// A [Classifier] turns a dataset into [Scores]. Each score keeps its row's truth, case and origin,
// so two sets of scores can be paired, and an interval can allow for several rows per patient.
// Scores from a cross-validation also carry a [Validation]; [Scores.Derive] keeps that valid
// when rows are chosen or values are changed.
//
// A classifier keeps three things from its training rows:
//
//   - [Inputs]: the features' names and scales, by which it reads another dataset.
//   - [Labels]: the classes and their shares. [LogitModel] adds the scoring.
//   - [Seen]: the rows and cases, so that testing on any of them is noticed.
package data

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/internal/scan"
)

// A Dataset is a table whose columns have roles: features, one class per row, perhaps
// a case, and others that are only kept. Class 0 is the reference. It never changes once made.
//
//cadxlab:type Dataset
type Dataset struct {
	parts Parts
}

// Parts are the contents of a Dataset. Every slice but Names, Classes, Kept and
// Notes has one entry per row.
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

// A Column holds numbers, text, or both readings of the same cells.
type Column = column.Column

// NoTruth is the only class of a dataset whose rows have no truth yet. Such rows can be scored, but not judged.
const NoTruth = "(no truth)"

// IsUnlabelled reports whether the classes are those of rows that have no truth.
func IsUnlabelled(classes []string) bool {
	return slices.Equal(classes[:min(len(classes), 1)], []string{NoTruth})
}

// ErrUnlabelled is what any use of the truth of unlabelled rows returns.
var ErrUnlabelled = errors.New("the rows have no truth, so they can only be scored; " +
	"to train on them or judge their scores, load them with a Truth and without Unlabelled")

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
	if err := p.checkValues(); err != nil {
		return nil, err
	}
	if p.Row == nil {
		p.Row = column.Sequence(len(p.Truth))
	}
	if p.Source == "" {
		p.Source = SourceOf(p.Truth, p.Features)
	}
	p.begin()
	return &Dataset{p}, nil
}

// FromRows copies rows of features, with a class number for each, into a Dataset.
//
//	dataset([][]float64{{1, 2}, {3, 5}}, []int{0, 1})
//
//cadxlab:verb dataset
func FromRows(rows [][]float64, labels []int) (*Dataset, error) {
	if len(rows) != len(labels) {
		return nil, fmt.Errorf("there are %d rows but %d labels", len(rows), len(labels))
	}
	var features [][]float64
	for i, row := range rows {
		if len(row) != len(rows[0]) {
			return nil, fmt.Errorf("row %d has %d values, but row 1 has %d", i+1, len(row), len(rows[0]))
		}
		for j, x := range row {
			if i == 0 {
				features = append(features, make([]float64, len(rows)))
			}
			features[j][i] = x
		}
	}
	return New(Parts{Features: features, Truth: slices.Clone(labels)})
}

// DefaultNames returns x1, x2 and so on.
func DefaultNames(n int) []string {
	names := make([]string, n)
	for j := range names {
		names[j] = "x" + strconv.Itoa(j+1)
	}
	return names
}

// Parts returns a dataset's contents without copying them. They are read-only.
//
//cadxlab:hide
func (d *Dataset) Parts() Parts { return d.parts }

// Len returns the number of rows.
func (d *Dataset) Len() int { return len(d.parts.Truth) }

// Names returns the features' names.
func (d *Dataset) Names() []string { return slices.Clone(d.parts.Names) }

// Classes returns the classes' names, the reference first.
func (d *Dataset) Classes() []string { return slices.Clone(d.parts.Classes) }

// Truth returns each row's class number.
func (d *Dataset) Truth() []int { return slices.Clone(d.parts.Truth) }

// Counts returns the number of rows in each class.
func (d *Dataset) Counts() []int {
	counts := make([]int, len(d.parts.Classes))
	if len(counts) == 2 { // a sum need not wait on memory
		ones := 0
		for _, class := range d.parts.Truth {
			ones += class
		}
		return []int{d.Len() - ones, ones}
	}
	for _, class := range d.parts.Truth {
		counts[class]++
	}
	return counts
}

// Rows returns the features, one slice per row.
func (d *Dataset) Rows() [][]float64 {
	rows := make([][]float64, d.Len())
	for i := range rows {
		rows[i] = make([]float64, len(d.parts.Features))
		for j, feature := range d.parts.Features {
			rows[i][j] = feature[i]
		}
	}
	return rows
}

// CheckTrainable reports why no classifier can be trained on d, if none can.
//
//cadxlab:hide
func (d *Dataset) CheckTrainable() error {
	if d == nil || d.Len() == 0 {
		return errors.New("the training data is empty")
	}
	if len(d.parts.Features) == 0 {
		return errors.New("the training data has no features")
	}
	if IsUnlabelled(d.parts.Classes) {
		return ErrUnlabelled
	}
	counts := d.Counts()
	if only := slices.Index(counts, d.Len()); only >= 0 {
		return fmt.Errorf("the training data has only one class (%s); it needs rows of at least two",
			d.parts.Classes[only])
	}
	if absent := slices.Index(counts, 0); absent >= 0 {
		return fmt.Errorf("the training data has no row of class %s", d.parts.Classes[absent])
	}
	return nil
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
	seen := map[string]bool{}
	for _, c := range p.columns() {
		if seen[c.Name] {
			return fmt.Errorf("two columns are named %q", c.Name)
		}
		seen[c.Name] = true
		if length := c.Len(); length != n {
			return fmt.Errorf("column %q has %d values for %d rows", c.Name, length, n)
		}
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

// SourceOf names rows by the numbers that they were built from.
func SourceOf(truth []int, features [][]float64) string {
	h := sha256.New()
	buffer := make([]byte, 0, 8*len(truth))
	for _, class := range truth {
		buffer = binary.LittleEndian.AppendUint64(buffer, uint64(class))
	}
	h.Write(buffer)
	for _, feature := range features {
		buffer = buffer[:0]
		for _, x := range feature {
			buffer = binary.LittleEndian.AppendUint64(buffer, math.Float64bits(x))
		}
		h.Write(buffer)
	}
	return Built + hex.EncodeToString(h.Sum(nil)[:16])
}

// Built starts the Source of a dataset that was put together from bare numbers.
// Two such datasets may describe the same cases, though their sources differ.
const Built = frame.Built
