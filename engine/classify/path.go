package classify

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
)

// A storedPath is a penalised fit at each strength.
type storedPath struct {
	Lambda  []float64     `json:"lambda"`
	Weights [][][]float64 `json:"weights"`        // for each strength, as in Linear
	Loss    []float64     `json:"loss,omitempty"` // for the first strengths
	SE      []float64     `json:"se,omitempty"`
	Chosen  int           `json:"chosen"`
}

// A Path shows how a penalised logistic regression changes as its penalty weakens.
//
//cadxlab:type PenaltyPath
type Path struct {
	Lambda   []float64 // the penalty's strength at each step, falling
	Features []int     // how many are in the model
	Loss, SE []float64 // the log loss in inner folds, and its standard error; NaN where it was not measured
	Chosen   int       // the step that the classifier uses

	of Linear
}

// Path returns the fit at every strength of the penalty.
//
//	trainLogistic(example("wdbc"), Logistic{Penalty: "lasso"}).Path()
func (l *Linear) Path() (*Path, error) {
	if l == nil || l.path == nil {
		return nil, errors.New(`only a penalised fit has a path; train with Logistic{Penalty: "lasso"}`)
	}
	unknown := slices.Repeat([]float64{math.NaN()}, len(l.path.Lambda)-len(l.path.Loss))
	p := &Path{Lambda: slices.Clone(l.path.Lambda), Chosen: l.path.Chosen, of: *l}
	p.Loss = slices.Concat(l.path.Loss, unknown)
	p.SE = slices.Concat(l.path.SE, unknown)
	for _, weights := range l.path.Weights {
		p.Features = append(p.Features, len(usedFeatures(l.inputs.Names, weights)))
	}
	return p, nil
}

// At returns the classifier at a step of the path, counted from 0.
func (p *Path) At(step int) (*Linear, error) {
	if p == nil || p.of.path == nil {
		return nil, data.ErrUntrained
	}
	path := *p.of.path
	if step < 0 || step >= len(path.Lambda) {
		return nil, fmt.Errorf("the step is %d, but must be between 0 and %d", step, len(path.Lambda)-1)
	}
	l := p.of
	path.Chosen = step
	l.Lambda = path.Lambda[step]
	l.weights = path.Weights[step]
	l.path = &path
	return &l, nil
}

// Table has a row for each step: lambda, the number of features, the inner log loss and
// its standard error, then each coefficient that is ever not 0, in the feature's own units.
func (p *Path) Table() (*frame.Frame, error) {
	own, err := p.of.Path()
	if err != nil {
		return nil, err
	}
	columns := []frame.Column{
		frame.Numbers("lambda", own.Lambda), frame.Ints("features", own.Features),
		frame.Numbers("log_loss", own.Loss), frame.Numbers("se", own.SE),
	}
	taken := []string{"lambda", "features", "log_loss", "se"}
	classes := p.of.labels.Classes
	for class := 1; class < len(classes); class++ {
		steps := make([][]float64, len(own.Lambda))
		for step, weights := range p.of.path.Weights {
			steps[step] = inOwnUnits(p.of.inputs, weights[class-1])
		}
		for j, name := range slices.Concat([]string{"intercept"}, p.of.inputs.Names) {
			values := make([]float64, len(steps))
			for step := range steps {
				values[step] = steps[step][j]
			}
			if len(classes) > 2 {
				name = classes[class] + ": " + name
			}
			if j == 0 || slices.ContainsFunc(values, func(c float64) bool { return c != 0 }) {
				taken = append(taken, frame.Unused(name, taken))
				columns = append(columns, frame.Numbers(taken[len(taken)-1], values))
			}
		}
	}
	return frame.New(columns...)
}
