package classify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// ANN holds the options of trainANN.
//
//cadxlab:options ANN
type ANN struct {
	Hidden     int     // the number of tanh units; 5 by default
	Decay      float64 `zero:"ok"` // adds Decay/2 times each squared weight, except the biases, to the loss
	Iterations int     // the maximum number of steps; 200 by default
	Seed       int     // chooses the starting weights
}

const maxHidden = 1000

// A Perceptron is a network with one set of weights, found by backpropagation.
//
//cadxlab:type Perceptron
type Perceptron struct {
	Hidden     int     `json:"hidden"`
	Loss       float64 `json:"loss"`       // the training cross-entropy, summed over rows, plus the decay term
	Iterations int     `json:"iterations"` // steps taken
	Converged  bool    `json:"converged"`  // whether it reached a minimum within the steps allowed

	inputs   data.Inputs
	reshapes []mlp.Reshape
	labels   data.Labels
	shape    mlp.Shape
	weights  []float32
}

// TrainANN trains a conventional neural network with one hidden layer. It standardises the
// features, and transforms any that have far outliers. It minimises the cross-entropy from one
// random start, by backpropagation and a quasi-Newton method. It can overtrain or stop in a
// local minimum. trainBANN guards against both.
//
//	trainANN(simulate(XOR{}, 200, 1), ANN{Hidden: 4, Decay: 0.1})
//
//cadxlab:verb trainANN
func TrainANN(ctx context.Context, d *data.Dataset, options ANN) (*Perceptron, error) {
	const tolerance = 1e-7
	if err := errors.Join(d.CheckTrainable(), checkDecay(options.Decay)); err != nil {
		return nil, err
	}
	if options.Hidden < 0 || options.Hidden > maxHidden {
		return nil, fmt.Errorf("Hidden is %d, but must be between 1 and %d", options.Hidden, maxHidden)
	}
	if options.Iterations < 0 {
		return nil, fmt.Errorf("Iterations is %d, but must be positive", options.Iterations)
	}
	inputs, reshapes, err := mlp.LearnInputs(ctx, d, 1, mlp.Squashed)
	if err != nil {
		return nil, err
	}
	p := &Perceptron{Hidden: cmp.Or(options.Hidden, 5), inputs: inputs, reshapes: reshapes, labels: data.LearnLabels(d)}
	p.shape = perceptronShape(p.inputs, p.labels, p.Hidden)
	if err := mlp.Reserve(p.shape, d.Len(), 1, 0); err != nil {
		return nil, err
	}
	parts := d.Parts()
	batches, err := mlp.NewBatches(ctx, p.shape, mlp.Standardised(p.inputs, p.reshapes, parts.Features), parts.Truth)
	if err != nil {
		return nil, err
	}
	mlp.Weigh(batches, d.RowWeights())
	decay := slices.Repeat([]float64{options.Decay}, p.shape.Weights())
	clear(decay[:p.Hidden])
	for k := range p.shape.Outputs {
		decay[p.shape.Output(k)] = 0
	}
	task := parallel.Begin(ctx, "trainANN", cmp.Or(options.Iterations, 200))
	defer task.End()
	start := p.shape.RandomWeights(seed.New(options.Seed, "trainANN"))
	descent := mlp.NewDescent(mlp.NewLoss(p.shape, batches, simd.Best()), start, decay)
	descent.Task = task
	if p.Converged, err = descent.Run(ctx, cmp.Or(options.Iterations, 200), tolerance); err != nil {
		return nil, err
	}
	p.Loss, p.Iterations = descent.Value, descent.Steps
	p.weights = mlp.Narrow(make([]float32, len(decay)), descent.W)
	if !p.Converged {
		p.labels.Notes = append(p.labels.Notes, fmt.Sprintf(
			"The network did not converge in %d steps. More Iterations, or some Decay, may let it.", p.Iterations))
	}
	return p, nil
}

func perceptronShape(in data.Inputs, labels data.Labels, hidden int) mlp.Shape {
	return mlp.Shape{Inputs: len(in.Names), Direct: 1, Tanh: hidden}.WithClasses(len(labels.Classes), true)
}

// Score returns each row's probability of class 1.
func (p *Perceptron) Score(ctx context.Context, d *data.Dataset) (data.Scores, error) {
	return p.model().Score(ctx, d)
}

// Posterior returns each row's probability of each class.
func (p *Perceptron) Posterior(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	return p.model().Posterior(ctx, d)
}

// LogLR returns each row's log likelihood ratio of each class against class 0.
func (p *Perceptron) LogLR(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	return p.model().LogLR(ctx, d)
}

// Names returns the features' names.
func (p *Perceptron) Names() []string {
	if p == nil {
		return nil
	}
	return slices.Clone(p.inputs.Names)
}

// Classes returns the classes' names, the reference first.
func (p *Perceptron) Classes() []string {
	if p == nil {
		return nil
	}
	return slices.Clone(p.labels.Classes)
}

func (p *Perceptron) model() data.LogitModel {
	if p == nil || p.weights == nil {
		return data.LogitModel{}
	}
	return data.LogitModel{Inputs: p.inputs, Labels: p.labels, Logits: p.logits}
}

// logits works in float64. Without Decay the weights can grow so large that float32
// would show in a probability's fifth decimal.
func (p *Perceptron) logits(ctx context.Context, features [][]float64) ([]float64, error) {
	s, rows := p.shape, len(features[0])
	logits := make([]float64, rows*s.Classes())
	path := simd.Best()
	buffer := make([]float64, (1+s.Tanh)*min(rows, blockRows))
	for first := 0; first < rows && ctx.Err() == nil; first += blockRows {
		b := block{rows: min(blockRows, rows-first), values: buffer} // a line to work in, then each unit's sums
		for h := range s.Tanh {
			for i := range b.rows {
				b.line(1 + h)[i] = float64(p.weights[h])
			}
		}
		for j, feature := range features {
			inputs := b.line(0)
			for i, x := range feature[first:][:b.rows] {
				inputs[i] = 0
				if !math.IsNaN(x) {
					inputs[i] = p.reshapes[j].Input(p.inputs.Standard(j, x))
				}
			}
			for h := range s.Tanh {
				path.AddScaled(b.line(1+h), float64(p.weights[(1+j)*s.Tanh+h]), inputs)
			}
		}
		p.addOutputs(logits[first*s.Classes():], b)
	}
	return logits, ctx.Err()
}

// addOutputs finishes the logits of a block's rows from their units' sums.
func (p *Perceptron) addOutputs(logits []float64, b block) {
	s := p.shape
	for line := range 1 + s.Tanh {
		for i, sum := range b.line(line) {
			unit := 1.0 // for the bias
			if line > 0 {
				unit = math.Tanh(sum)
			}
			outputs := logits[(i+1)*s.Classes()-s.Outputs:][:s.Outputs]
			for k := range outputs {
				outputs[k] += unit * float64(p.weights[s.Output(k)+line])
			}
		}
	}
}
