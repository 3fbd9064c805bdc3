package classify

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/internal/tuning"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A penalisedFit follows the elastic net from strong penalties to weak ones.
type penalisedFit struct {
	Logistic // with Alpha set for every penalty
	*training
	space      *rowSpace
	regression regression
	lambdas    []float64
	// standIn is set where the user asked for no penalty, and so gets no path.
	fallback bool
}

// fitPenalised gives a classifier its weights, and its path.
func (l *Linear) fitPenalised(ctx context.Context, t *training, options Logistic, fallback bool) error {
	f := penalisedFit{Logistic: options, training: t, fallback: fallback}
	if err := f.layOut(ctx); err != nil {
		return err
	}
	whole := newElasticNet(f.regression, slices.Repeat([]float64{1}, t.rows.Len()))
	f.chooseLambdas(whole.maxGradient())
	task := parallel.Begin(ctx, "trainLogistic", 2*len(f.lambdas))
	defer task.End()
	path := &storedPath{Chosen: len(f.lambdas) - 1}
	if f.Lambda == 0 {
		if err := f.tune(ctx, path, task); err != nil {
			return err
		}
	}
	if err := f.follow(ctx, whole, path, task); err != nil {
		return err
	}
	l.Penalty = f.Penalty
	l.Alpha = f.Alpha
	l.Lambda = f.lambdas[path.Chosen]
	l.weights = path.Weights[len(path.Weights)-1]
	if !fallback {
		l.weights, l.path = path.Weights[path.Chosen], path
	}
	if !slices.ContainsFunc(l.weights, func(w []float64) bool { return floats.Norm(w[1:], 1) > 0 }) {
		l.addNote("The penalty leaves no feature in the model, so every row has the same score")
	}
	return nil
}

func (f *penalisedFit) layOut(ctx context.Context) (err error) {
	p := f.rows.Parts()
	f.space = &rowSpace{features: p.Features, inputs: f.inputs}
	if f.Alpha == 0 {
		if f.space, err = newRowSpace(ctx, f.inputs, p.Features); err != nil {
			return err
		}
		if unknowns := len(f.space.features) * len(p.Classes); len(p.Classes) > 2 && unknowns > maxUnknowns {
			return fmt.Errorf(`a ridge would fit %d weights, and the limit is %d; use Penalty: "lasso"`,
				unknowns, maxUnknowns)
		}
	}
	perRow := len(f.space.features) + 2*(1+f.Folds)*len(p.Classes)
	if err := memory.Reserve(8 * float64(len(p.Truth)) * float64(perRow)); err != nil {
		return err
	}
	f.regression = newRegression(f.space.inputs, f.labels.Prior, f.space.features, p.Truth)
	return nil
}

// chooseLambdas spaces the strengths evenly in their logarithms. For the LASSO and the
// elastic net they are glmnet's. A Lambda that the user gave is the last.
func (f *penalisedFit) chooseLambdas(maxGradient float64) {
	rows, width := float64(f.rows.Len()), float64(len(f.inputs.Names))
	steps := 100
	most := max(maxGradient, 1e-12) / f.Alpha
	least := most * 1e-4 // glmnet's ratio, which is 1e-2 with more features than rows
	switch {
	case f.Alpha == 0:
		// A few rows are often separated in every fold by chance, so they keep some Decay.
		most = 3 + width/4
		least = max(0.01, 4/rows) / rows
		perFactorOfE := 3.0
		if f.fallback {
			perFactorOfE = 1.2
		}
		if f.fallback && 4*width < rows { // so few features separate the classes only if they are strong
			most = max(least, 0.01) * 30
		}
		steps = max(int(math.Log(most/least)*perFactorOfE), 2)
	case rows < width:
		least = most * 1e-2
	}
	f.lambdas = floats.LogSpan(make([]float64, steps), most, least)
	if f.Lambda > 0 {
		f.lambdas = slices.DeleteFunc(f.lambdas, func(lambda float64) bool { return lambda <= f.Lambda })
		f.lambdas = append(f.lambdas, f.Lambda)
	}
}

func (f *penalisedFit) fitAt(ctx context.Context, e *elasticNet, step int, rough bool) ([]float64, error) {
	return e.fit(ctx, f.lambdas[step]*f.Alpha, f.lambdas[step]*(1-f.Alpha), rough)
}

// tune chooses the strength by the log loss in inner folds. It stops once weaker
// ones have long been no better.
func (f *penalisedFit) tune(ctx context.Context, path *storedPath, task *parallel.Task) error {
	fold, folds := f.innerFolds(f.Folds, f.Seed)
	if folds == 0 && f.fallback {
		f.lambdas = []float64{1 / float64(f.rows.Len())}
		path.Chosen = 0 // a Decay of 1
		return nil
	} else if folds == 0 {
		return errors.New("a class has too few cases to tune the penalty on; give its strength, as in Lambda: 0.05")
	}
	fits := make([]*elasticNet, folds)
	for held := range fits {
		trained := make([]float64, len(fold))
		for i := range trained {
			trained[i] = indicator(fold[i] != held)
		}
		fits[held] = newElasticNet(f.regression, trained)
	}
	const factor, slack = 3, 1e-5 // it stops when lambda falls by this factor and the loss by less than this
	improved := 0
	for step := 0; step < len(f.lambdas) && f.lambdas[step]*factor*(2-f.Alpha) > f.lambdas[improved]; step++ {
		err := parallel.For(ctx, folds, func(ctx context.Context, held int) error {
			_, err := f.fitAt(ctx, fits[held], step, true)
			return err
		})
		if err != nil {
			return err
		}
		path.addLoss(fits)
		if path.Loss[step] < path.Loss[improved]-slack {
			improved = step
		}
		task.Advance(1)
	}
	path.Chosen = tuning.Choose(path.Loss, len(fold))
	return nil
}

// addLoss records the folds' mean held-out loss, and its standard error.
func (p *storedPath) addLoss(fits []*elasticNet) {
	rows := float64(len(fits[0].trained))
	mean := 0.0
	scatter := 0.0
	for _, e := range fits {
		mean += e.heldLoss / rows
	}
	for _, e := range fits {
		held := rows - e.count
		gap := e.heldLoss/held - mean
		scatter += held / rows * gap * gap
	}
	p.Loss = append(p.Loss, mean)
	p.SE = append(p.SE, math.Sqrt(scatter/float64(len(fits)-1)))
}

// follow fits all the rows at each strength. Beyond the chosen one it ends where glmnet
// does: when the fit is all but perfect, or has stopped changing.
func (f *penalisedFit) follow(ctx context.Context, e *elasticNet, path *storedPath, task *parallel.Task) error {
	null := e.loss
	for step, lambda := range f.lambdas {
		before := e.loss
		passing := f.fallback && step < path.Chosen
		if passing && (path.Chosen-step)%2 == 1 {
			continue
		}
		weights, err := f.fitAt(ctx, e, step, passing)
		if err != nil {
			return err
		}
		task.Advance(1)
		if passing {
			continue
		}
		path.Lambda = append(path.Lambda, lambda)
		path.Weights = append(path.Weights, f.againstReference(weights))
		// glmnet's rules for ending a path: 99.9% of the deviance is explained (devmax),
		// or after five steps (mnlam) that fraction grows by under 1e-5 (fdev).
		settled := e.loss < null/1000 || step >= 5 && before-e.loss < 1e-5*null
		if step >= path.Chosen && (f.fallback || settled && step+1 >= len(path.Loss)) {
			break
		}
	}
	return nil
}

// againstReference returns the weights of each class's log-odds against class 0.
func (f *penalisedFit) againstReference(weights []float64) [][]float64 {
	outputs := slices.Collect(slices.Chunk(weights, f.regression.size))
	if len(outputs) > 1 {
		for _, w := range outputs[1:] {
			floats.Sub(w, outputs[0])
		}
		outputs = outputs[1:]
	}
	for k, w := range outputs {
		outputs[k] = f.space.unrotate(w)
	}
	return outputs
}

// fallbackRidge fits a tuned ridge where the likelihood has no maximum.
func (l *Linear) fallbackRidge(ctx context.Context, t *training, options Logistic) (*Linear, error) {
	if err := t.far.checkResolvable(); err != nil && t.varying() < t.rows.Len()/2 {
		return nil, err
	}
	options.Penalty = penaltyRidge
	if err := l.fitPenalised(ctx, t, options, true); err != nil {
		return nil, err
	}
	l.Decay = l.Lambda * float64(t.rows.Len())
	l.addNote("A plane separates the classes, so the likelihood has no maximum and a tuned ridge penalty is used")
	return l, nil
}
