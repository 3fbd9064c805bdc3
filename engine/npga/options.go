package npga

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	"github.com/cadxlab/cadxlab/engine/option"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Options set the genetic algorithm.
//
//cadxlab:options NPGA
type Options struct {
	// Method is "archive" (the default), "paper" or "weighted". The first keeps every
	// non-dominated member and refines it in small steps. The second is the published
	// algorithm. The third runs one single-objective search for each value of Lambda.
	Method      string
	Population  int     // by default 500 for Linear, 3,000 for Network, 1,000 for Rules and 60 for Custom
	Generations int     // the random first one included; by default 100, and 40 for Custom
	Crossover   float64 `zero:"honoured"` // the probability that a pair of parents is crossed; by default 0.3
	// the probability that a bit flips; by default 0.05, or 0.003 for the archive method
	Mutation   float64   `zero:"honoured"`
	TDom       int       // the number of members in a tournament; by default 4
	SigmaShare float64   // the niche radius, as a fraction of each objective's range; by default 0.1
	Complexity bool      // also minimise complexity, as a further objective
	Lambda     []float64 // for the weighted method: the weights of sensitivity; by default 20, evenly spaced
	Seed       int
}

const (
	methodArchive  = "archive"
	methodPaper    = "paper"
	methodWeighted = "weighted"
)

// geneBits is the length of a parameter's binary code, which the paper leaves open.
const geneBits = 16

// withDefaults checks the options and fills them in for a family.
func (o Options) withDefaults(family Family) (Options, error) {
	var err error
	if o.Method, err = suggest.Choose("Method", o.Method, methodArchive, methodPaper, methodWeighted); err != nil {
		return o, err
	}
	// The published rate changes most genes of every child, which would undo the archive method's small steps.
	mutation := 0.05
	if o.Method == methodArchive {
		mutation = 0.003
	}
	o.Crossover = option.Or(o.Crossover, 0.3)
	o.Mutation = option.Or(o.Mutation, mutation)
	if err := genetic.CheckSettings(o.Population, o.Generations, o.Crossover, o.Mutation); err != nil {
		return o, err
	}
	population, generations := family.defaultSize()
	o.Population = cmp.Or(o.Population, population)
	o.Generations = cmp.Or(o.Generations, generations)
	o.TDom = cmp.Or(o.TDom, min(4, o.Population))
	o.SigmaShare = cmp.Or(o.SigmaShare, 0.1)
	switch {
	case o.TDom < 1 || o.TDom > o.Population:
		return o, fmt.Errorf("TDom is %d, but must be between 1 and the Population, %d", o.TDom, o.Population)
	case !(o.SigmaShare >= 1e-6 && o.SigmaShare <= 1):
		return o, fmt.Errorf("SigmaShare is %v, but is a share of each objective's range, between 1e-6 and 1",
			o.SigmaShare)
	case o.Method != methodWeighted && o.Lambda != nil:
		return o, errors.New(`Lambda is only for Method: "weighted"`)
	case o.Method == methodWeighted && o.Complexity:
		return o, errors.New(`Method: "weighted" has no objective for Complexity; leave one of them out`)
	}
	if o.Method == methodWeighted && len(o.Lambda) == 0 {
		const searches = 20
		for i := range searches {
			o.Lambda = append(o.Lambda, (float64(i)+0.5)/searches)
		}
	}
	for _, lambda := range o.Lambda {
		if !(lambda >= 0 && lambda <= 1) {
			return o, fmt.Errorf("Lambda holds %v, but each weight must be between 0 and 1", lambda)
		}
	}
	return o, nil
}
