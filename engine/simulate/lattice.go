package simulate

import (
	"errors"

	"github.com/cadxlab/cadxlab/engine/data"
)

// Lattice returns unlabelled rows at every combination of the given values, for
// probing a classifier. The features are x1, x2 and so on, and x1 changes fastest.
//
//	x := linspace(-3, 3, 61)
//	line(x, ideal(Binormal{A: 1}).Score(lattice(x)).Value)
//
//cadxlab:verb lattice
func Lattice(axes ...[]float64) (*data.Dataset, error) {
	return NamedLattice(data.DefaultNames(len(axes)), axes)
}

// NamedLattice is Lattice with a name for each axis.
func NamedLattice(names []string, axes [][]float64) (*data.Dataset, error) {
	if len(axes) == 0 {
		return nil, errors.New("give the values of at least one feature")
	}
	size := 1.0
	for _, axis := range axes {
		size *= float64(len(axis))
	}
	if err := reserve(size, len(axes)); err != nil {
		return nil, err
	}
	rows := int(size)
	p := data.Parts{Names: names, Truth: make([]int, rows), Classes: []string{"unlabelled"}}
	run := 1 // how many rows in a row share a value of the axis
	var lengths []int
	for _, axis := range axes {
		feature := make([]float64, rows)
		for start := 0; start < rows; {
			for _, x := range axis {
				for i := range run {
					feature[start+i] = x
				}
				start += run
			}
		}
		p.Features = append(p.Features, feature)
		lengths = append(lengths, len(axis))
		run *= len(axis)
	}
	p.Source = data.SourceOf(lengths, axes)
	return data.New(p)
}
