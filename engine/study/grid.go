package study

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/internal/journal"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// A Grid lists the values of each parameter: numbers, strings and booleans. A
// slice stands for its elements, as in Grid{"a": {linspace(0, 1, 5)}}. A sweep
// visits every combination.
//
//cadxlab:type Grid
type Grid map[string][]any

// The limits of a sweep.
const (
	MaxTrials     = 20_000_000
	MaxParameters = 100
	MaxColumns    = 10_000
	MaxValues     = 250_000_000 // trials times columns
)

// A design numbers a sweep's trials as the rows of its table: parameters in
// alphabetical order, the first changing slowest, and the repeat fastest.
type design struct {
	axes            []axis
	points, repeats int
	seed            int
}

type axis struct {
	name   string
	values []frame.Cell
	sorted []int32 // the values' positions, in the order of compareCells
	stride int     // how many points in a row share a value
	common bool    // it is left out of seeds
}

func newDesign(grid Grid, repeats int, options Options) (*design, error) {
	if repeats < 1 {
		return nil, fmt.Errorf("the number of repeats is %d, but must be at least 1", repeats)
	}
	if len(grid) > MaxParameters {
		return nil, fmt.Errorf("the grid has %d parameters; the limit is %d", len(grid), MaxParameters)
	}
	names := slices.Sorted(maps.Keys(grid))
	trials := float64(repeats)
	for _, name := range names {
		trials *= float64(countValues(grid[name]))
	}
	if trials > MaxTrials || repeats > MaxTrials {
		return nil, fmt.Errorf("the grid and its repeats make %.0f trials, and the limit is %d; "+
			"split the study, or do several repeats in one trial", max(trials, float64(repeats)), MaxTrials)
	}
	for _, name := range options.Common {
		if _, ok := grid[name]; !ok {
			return nil, fmt.Errorf("Common: %w", suggest.Unknown("parameter", name, names))
		}
	}
	d := &design{axes: make([]axis, len(names)), points: 1, repeats: repeats, seed: options.Seed}
	for j, name := range slices.Backward(names) {
		a := axis{name: name, stride: d.points, common: slices.Contains(options.Common, name)}
		if err := a.fill(grid[name]); err != nil {
			return nil, fmt.Errorf("parameter %q: %w", name, err)
		}
		d.axes[j] = a
		d.points *= len(a.values)
	}
	return d, checkSize(d.rows(), len(names)+2, len(names)+3)
}

// checkSize refuses to add columns to a table that would then be too large.
func checkSize(rows, columns, adding int) error {
	if columns > MaxColumns || rows*columns > MaxValues {
		return fmt.Errorf("%d trials with %d columns pass the limit of %d columns or %d values; "+
			"return fewer names, and the same ones from each trial",
			rows, columns, MaxColumns, MaxValues)
	}
	const bytesPerValue = 9
	return memory.Reserve(float64(rows * adding * bytesPerValue))
}

func countValues(values []any) (n int) {
	for _, value := range values {
		if v := reflect.ValueOf(frame.Underlying(value)); v.Kind() == reflect.Slice {
			n += v.Len()
		} else {
			n++
		}
	}
	return n
}

func (a *axis) fill(values []any) error {
	count := countValues(values)
	a.values = make([]frame.Cell, 0, count)
	a.sorted = make([]int32, 0, count)
	if count == 0 {
		return errors.New("it has no values")
	}
	for _, value := range values {
		v := reflect.ValueOf(frame.Underlying(value))
		if v.Kind() != reflect.Slice {
			v = reflect.ValueOf([]any{value})
		}
		for i := range v.Len() {
			if err := a.add(v.Index(i).Interface()); err != nil {
				return err
			}
		}
	}
	slices.SortFunc(a.sorted, func(i, j int32) int { return compareCells(a.values[i], a.values[j]) })
	for k := 1; k < count; k++ {
		if value := a.values[a.sorted[k]]; value == a.values[a.sorted[k-1]] {
			return fmt.Errorf("it lists %v twice, which would count the same trials twice; raise the repeats instead",
				value)
		}
	}
	return nil
}

func compareCells(a, b frame.Cell) int {
	return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Text, b.Text))
}

func (a *axis) add(value any) error {
	cell, err := frame.CellOf(value)
	if err != nil || cell.Kind == frame.CurveKind || math.IsNaN(cell.Number) {
		return fmt.Errorf("it holds %.40s, but takes numbers (no NaN, and whole ones up to 2^53), "+
			"strings and booleans; list names, and look each one up in the trial", fmt.Sprint(value))
	}
	if cell.Number == 0 {
		cell.Number = 0 // -0 is the same point
	}
	a.sorted = append(a.sorted, int32(len(a.values)))
	a.values = append(a.values, cell)
	return nil
}

func (a *axis) at(point int) frame.Cell { return a.values[point/a.stride%len(a.values)] }

func (d *design) rows() int { return d.points * d.repeats }

func (d *design) names() []string {
	names := make([]string, len(d.axes))
	for j, a := range d.axes {
		names[j] = a.name
	}
	return names
}

// fields appends a point's values, leaving out the common ones if asked.
func (d *design) fields(fields []journal.Field, point int, withCommon bool) []journal.Field {
	for j := range d.axes {
		if a := &d.axes[j]; withCommon || !a.common {
			fields = append(fields, journal.Field{Name: a.name, Cell: a.at(point)})
		}
	}
	return fields
}

// trial returns a row's trial. Its seed depends on nothing else in the grid.
func (d *design) trial(row int) Trial {
	t := Trial{Repeat: row % d.repeats, design: d, point: row / d.repeats}
	var fields [8]journal.Field
	var buffer [128]byte
	point := journal.AppendFields(append(buffer[:0], "sweep"...), d.fields(fields[:0], t.point, false))
	t.Seed = shortSeed(seed.Mix(d.seed, string(point), t.Repeat))
	return t
}

// shortSeed keeps 48 bits, which a table and a spreadsheet hold exactly.
func shortSeed(mixed uint64) int { return int(mixed >> 16) }

// row finds a stored trial in the design.
func (d *design) row(t *journal.Trial) (row int, ok bool) {
	if t.Repeat >= d.repeats || len(t.Point) != len(d.axes) {
		return 0, false
	}
	point := 0
	for j, f := range t.Point {
		a := &d.axes[j]
		k, ok := slices.BinarySearchFunc(a.sorted, f.Cell, func(i int32, c frame.Cell) int {
			return compareCells(a.values[i], c)
		})
		if !ok || f.Name != a.name {
			return 0, false
		}
		point += int(a.sorted[k]) * a.stride
	}
	return point*d.repeats + t.Repeat, true
}

// describe names a trial for the user.
func describe(t Trial) string {
	var parts []string
	for _, f := range t.design.fields(nil, t.point, true) {
		parts = append(parts, f.Name+" = "+spell(f.Cell))
	}
	return strings.Join(append(parts, fmt.Sprintf("repeat %d, seed %d", t.Repeat, t.Seed)), ", ")
}

func spell(c frame.Cell) string {
	if c.Kind == frame.TextKind {
		return fmt.Sprintf("%q", c.Text)
	}
	return c.String()
}
