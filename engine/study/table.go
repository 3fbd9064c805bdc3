package study

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/internal/journal"
)

// A resultColumns gathers named values into columns, a row at a time and in any order.
type resultColumns struct {
	mu      sync.Mutex
	rows    int
	columns map[string]*frame.Builder
}

func newResultColumns(rows int) *resultColumns {
	return &resultColumns{rows: rows, columns: map[string]*frame.Builder{}}
}

func (s *resultColumns) set(row int, fields []journal.Field) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range fields {
		column := s.columns[f.Name]
		if column == nil {
			if err := checkSize(s.rows, len(s.columns)+1, 1); err != nil {
				return err
			}
			column = frame.NewBuilder(f.Name, s.rows)
			s.columns[f.Name] = column
		}
		column.Set(row, f.Cell)
	}
	return nil
}

func (s *resultColumns) names() []string { return slices.Sorted(maps.Keys(s.columns)) }

// fieldsOf checks what a trial returned. A name of the grid, or the trial's own
// "seed" or "repeat", only repeats a column that the table has anyway.
func fieldsOf(t Trial, row frame.Row) ([]journal.Field, error) {
	fields := make([]journal.Field, 0, len(row))
	for name, value := range row {
		cell, err := frame.CellOf(value)
		if err != nil {
			return nil, fmt.Errorf("result %q: %w", name, err)
		}
		if j := slices.IndexFunc(t.design.axes, func(a axis) bool { return a.name == name }); j >= 0 {
			if own := t.design.axes[j].at(t.point); cell != own {
				return nil, fmt.Errorf("result %q is %s, but the parameter of that name is %s; rename the result",
					name, spell(cell), spell(own))
			}
			continue
		}
		if name == "seed" && cell == number(t.Seed) || name == "repeat" && cell == number(t.Repeat) {
			continue
		}
		fields = append(fields, journal.Field{Name: name, Cell: cell})
	}
	slices.SortFunc(fields, func(a, b journal.Field) int { return strings.Compare(a.Name, b.Name) })
	return fields, nil
}

func number(n int) frame.Cell { return frame.Cell{Number: float64(n)} }

// assemble lays out a sweep's table: parameters, repeat, seed and results.
func assemble(parameters []frame.Column, repeats, seeds []float64, results *resultColumns) (*frame.Frame, error) {
	computed, err := frame.Finish(results.columns)
	if err != nil {
		return nil, err
	}
	taken := results.names()
	for j := range parameters {
		parameters[j].Role = frame.Parameter
		parameters[j].Name = frame.Unused(parameters[j].Name, taken)
		taken = append(taken, parameters[j].Name)
	}
	return frame.New(slices.Concat(parameters, []frame.Column{
		{Name: frame.Unused("repeat", taken), Role: frame.Identity, Numbers: repeats},
		{Name: frame.Unused("seed", taken), Role: frame.Identity, Numbers: seeds},
	}, computed)...)
}

func (s *sweep) table() (*frame.Frame, error) {
	parameters := make([]frame.Column, len(s.axes))
	for j := range s.axes {
		column := frame.NewBuilder(s.axes[j].name, s.rows())
		for row := range s.rows() {
			column.Set(row, s.axes[j].at(row/s.repeats))
		}
		parameters[j], _ = column.Column() // only curves can clash, and a grid has none
	}
	repeats := make([]float64, s.rows())
	for row := range repeats {
		repeats[row] = float64(row % s.repeats)
	}
	table, err := assemble(parameters, repeats, s.seeds, s.results)
	if err == nil && len(s.plan.Common) > 0 {
		table = table.Clustered(s.seeds)
	}
	return table, err
}
