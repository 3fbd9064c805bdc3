// Package results builds the tables of a paper.
package results

import (
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/frame"
)

// A Table is gathered row by row: columns of text, and then columns of numbers.
type Table struct {
	Labels, Figures []string // the columns' names

	labels  [][]string
	figures [][]float64
}

// Add appends a row, which needs a value for every column.
func (t *Table) Add(labels []string, figures ...float64) {
	t.labels = append(t.labels, labels)
	t.figures = append(t.figures, figures)
}

// Frame returns the table, with a title and notes.
func (t *Table) Frame(title string, notes ...string) (*frame.Frame, error) {
	var columns []frame.Column
	for j, name := range t.Labels {
		columns = append(columns, frame.Text(name, columnOfRows(t.labels, j)))
	}
	for j, name := range t.Figures {
		columns = append(columns, frame.Numbers(name, columnOfRows(t.figures, j)))
	}
	table, err := frame.New(columns...)
	if err != nil {
		return nil, err
	}
	return table.Titled(title).Noted(notes...), nil
}

func columnOfRows[T any](rows [][]T, j int) []T {
	values := make([]T, len(rows))
	for i, row := range rows {
		values[i] = row[j]
	}
	return values
}

// Title returns a table's title from its subject, which starts with a small ASCII letter, and any name.
func Title(subject, name string, apparent bool) string {
	if apparent {
		subject = "apparent " + subject
	}
	if name != "" {
		subject += ": " + name
	}
	return strings.ToUpper(subject[:1]) + subject[1:]
}

// AddNotes appends the notes that are not there yet.
func AddNotes(notes []string, more ...string) []string {
	for _, note := range more {
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}
