package npga

import (
	"context"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/genetic"
)

// A Family is a kind of classifier whose parameters npga searches: Linear,
// Network, Rules or Custom.
//
//cadxlab:type Family
type Family interface {
	defaultSize() (population, generations int)
	bind(ctx context.Context, t *training) (model, error)
}

// A candidate is a chromosome with its errors in each class, then its complexity.
type candidate = genetic.Member[genetic.Point]

// A model is a family bound to training data.
type model interface {
	genes() int
	// complexities returns the highest level of complexity, and what one level stands for.
	complexities() (levels int32, unit float64)
	// starts returns up to count chromosomes from a conventional fit. With many
	// features, a search from random ones alone ends below such a fit.
	starts(ctx context.Context, count int) ([][]uint16, error)
	// evaluate sets the candidates' costs. Calls may run in parallel.
	evaluate(ctx context.Context, candidates []*candidate) error
	// member decodes a candidate, whose cost it may correct.
	member(c *candidate) *Member
}

// training is the data of a search.
type training struct {
	table      *data.Dataset
	inputs     data.Inputs
	rows       rows
	classes    []string
	counts     []int
	complexity bool // is an objective
}

// rows are features in their own units, row by row, with missing values filled in.
type rows struct {
	values []float64
	width  int
	truth  []int
}

func readRows(inputs data.Inputs, d *data.Dataset) (rows, error) {
	features, err := inputs.Match(d)
	if err != nil {
		return rows{}, err
	}
	r := rows{make([]float64, d.Len()*len(features)), len(features), d.Parts().Truth}
	for j, feature := range features {
		for i, x := range feature {
			if math.IsNaN(x) {
				x = inputs.Mean[j]
			}
			r.values[i*r.width+j] = x
		}
	}
	return r, nil
}

func (r rows) at(i int) []float64 { return r.values[i*r.width : (i+1)*r.width] }

// signed maps a gene evenly onto the range from -1 to 1.
func signed(gene uint16) float64 { return float64(gene)*(2.0/math.MaxUint16) - 1 }

// geneFor inverts signed, clamping to the range.
func geneFor(x float64) uint16 {
	return uint16(math.Round((min(max(x, -1), 1) + 1) / 2 * math.MaxUint16))
}

// sizeLevels is the number of steps in which the size of parameters is measured.
const sizeLevels = 20

// sizeLevel is the root mean square of the genes' signed values, rounded up to a step.
func sizeLevel(genes []uint16) int32 {
	squares := 0.0
	for _, gene := range genes {
		squares += signed(gene) * signed(gene)
	}
	return min(int32(math.Ceil(math.Sqrt(squares/float64(len(genes)))*sizeLevels)), sizeLevels)
}
