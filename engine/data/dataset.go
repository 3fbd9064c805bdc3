// Package data holds what every method shares: labelled rows, the scores that a
// classifier gives them, and splits that keep a case together.
//
// A [Dataset] is a [frame.Frame] with roles. The frame holds the columns, the rows' origin and the
// notes; the roles say which columns are features, and give each row its class and case. Package
// table makes one from a file or a frame, and [New] from [Parts]. Text is already turned into
// indicators among the features, and [Dataset.Table] gives a frame with the text in their place.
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
)

// A Dataset is a table whose columns have roles: features, one class per row, perhaps
// a case, and others that are only kept. Class 0 is the reference. It never changes once made.
//
//cadxlab:type Dataset
type Dataset struct {
	table frame.Frame // the features, then the kept columns, with the rows' origin and the notes

	truth   []int // class numbers
	classes []string
	cases   []string // nil when every row is its own case
	impute  bool
	lineage Lineage

	// The table's features as classifiers read them. They share its values.
	names    []string    `fingerprint:"-"`
	features [][]float64 `fingerprint:"-"`
}

// over returns d's roles over another table of the same columns.
func (d *Dataset) over(table *frame.Frame) *Dataset {
	moved := *d
	moved.table = *table
	moved.features = make([][]float64, len(d.names))
	for j := range d.names {
		moved.features[j] = table.Columns()[j].Numbers
	}
	return &moved
}

// withColumns returns the same rows with other features and kept columns.
func (d *Dataset) withColumns(names []string, features [][]float64, kept []Column) *Dataset {
	changed := *d
	changed.table = *d.table.WithColumns(columnsOf(names, features, kept))
	changed.names, changed.features = names, features
	return &changed
}

// columnsOf lists the features, then the kept columns.
func columnsOf(names []string, features [][]float64, kept []Column) []Column {
	columns := make([]Column, len(names), len(names)+len(kept))
	for j, name := range names {
		columns[j].Name, columns[j].Numbers = name, features[j]
	}
	return append(columns, kept...)
}

// kept returns the columns that are no features, or nil if there are none.
func (d *Dataset) kept() []Column {
	if columns := d.table.Columns(); len(columns) > len(d.names) {
		return slices.Clip(columns[len(d.names):])
	}
	return nil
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

// Len returns the number of rows.
func (d *Dataset) Len() int { return len(d.truth) }

// Names returns the features' names.
func (d *Dataset) Names() []string { return slices.Clone(d.names) }

// Classes returns the classes' names, the reference first.
func (d *Dataset) Classes() []string { return slices.Clone(d.classes) }

// Truth returns each row's class number.
func (d *Dataset) Truth() []int { return slices.Clone(d.truth) }

// Counts returns the number of rows in each class.
func (d *Dataset) Counts() []int {
	counts := make([]int, len(d.classes))
	if len(counts) == 2 { // a sum need not wait on memory
		ones := 0
		for _, class := range d.truth {
			ones += class
		}
		return []int{d.Len() - ones, ones}
	}
	for _, class := range d.truth {
		counts[class]++
	}
	return counts
}

// Rows returns the features, one slice per row.
func (d *Dataset) Rows() [][]float64 {
	rows := make([][]float64, d.Len())
	for i := range rows {
		rows[i] = make([]float64, len(d.features))
		for j, feature := range d.features {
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
	if len(d.features) == 0 {
		return errors.New("the training data has no features")
	}
	if IsUnlabelled(d.classes) {
		return ErrUnlabelled
	}
	counts := d.Counts()
	if only := slices.Index(counts, d.Len()); only >= 0 {
		return fmt.Errorf("the training data has only one class (%s); it needs rows of at least two",
			d.classes[only])
	}
	if absent := slices.Index(counts, 0); absent >= 0 {
		return fmt.Errorf("the training data has no row of class %s", d.classes[absent])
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
