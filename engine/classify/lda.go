package classify

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/cholesky"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

const (
	// ridge, in standard units, makes collinear and constant features harmless.
	ridge = 1e-10
	// maxUnknowns bounds the square matrix that a linear fit factorises.
	maxUnknowns = 5000
)

// TrainLDA fits Fisher's linear discriminant: Gaussian classes that share one
// covariance matrix, with their training frequencies as priors. With too few cases to
// estimate that matrix, it is shrunk toward the identity, by an amount that inner
// folds choose. A row with a wild value is left out. Note reports either.
//
//	trainLDA(simulate(Binormal{D: 3, A: 1}, 200, 1))
//
//cadxlab:verb trainLDA
func TrainLDA(ctx context.Context, d *data.Dataset) (*Linear, error) {
	if err := d.CheckTrainable(); err != nil {
		return nil, err
	}
	return fitWithoutWild(ctx, d, everyWild, fitLDA)
}

func fitLDA(ctx context.Context, t *training) (*Linear, error) {
	l := t.linear(methodLDA)
	independent := t.rows.Len()
	if single := t.oneRowPerCase(); single != nil {
		independent = single.Len()
	}
	freedom := independent - len(l.labels.Classes)
	width := t.varying()
	if freedom < max(width, 1) {
		return l.shrunk(ctx, t)
	}
	if len(l.inputs.Names) > maxUnknowns {
		return nil, fmt.Errorf("there are %d features, and the limit is %d; select some first",
			len(l.inputs.Names), maxUnknowns)
	}
	p := t.rows.Parts()
	m, err := classMoments(ctx, l.inputs, p.Features, p.Truth, len(p.Classes))
	if err != nil {
		return nil, err
	}
	weights, rank, err := m.discriminant(ctx, ridge)
	if err != nil {
		return nil, err
	}
	// With rows to spare, a feature that the others determine is merely redundant.
	if rank < width && freedom < 3*rank {
		return l.shrunk(ctx, t)
	}
	l.setDiscriminant(weights, 1)
	return l, nil
}

// setDiscriminant adds the prior log-odds to a multiple of the log likelihood ratios.
func (l *Linear) setDiscriminant(weights [][]float64, scale float64) {
	for k, w := range weights {
		floats.Scale(scale, w)
		w[0] += math.Log(l.labels.Prior[k+1] / l.labels.Prior[0])
	}
	l.weights = weights
}

// moments are the classes' means and their pooled covariance, in standard units.
type moments struct {
	means      [][]float64
	covariance [][]float64 // its lower triangle
}

func classMoments(ctx context.Context, in data.Inputs, features [][]float64, truth []int, classes int) (
	moments, error,
) {
	width, rows := len(features), len(truth)
	counts := make([]float64, classes)
	m := moments{
		means:      slices.Collect(slices.Chunk(make([]float64, classes*width), width)),
		covariance: slices.Collect(slices.Chunk(make([]float64, width*width), width)),
	}
	buffer := make([]float64, (1+width)*min(rows, blockRows))
	members := make([]float64, min(rows, blockRows))
	for first := 0; first < rows; first += blockRows {
		b := newBlock(buffer, in, features, first)
		for k, sums := range m.means {
			for i, class := range truth[first:][:b.rows] {
				members[i] = indicator(class == k)
			}
			counts[k] += simd.Best().Dot(members[:b.rows], b.line(0))
			b.addProducts(sums, members[:b.rows], 1)
		}
		for j, row := range m.covariance {
			if err := ctx.Err(); err != nil {
				return m, err
			}
			b.addProducts(row[:j+1], b.line(j+1), 1)
		}
	}
	for k, mean := range m.means {
		floats.Scale(1/counts[k], mean)
	}
	for j, row := range m.covariance {
		// In standard units, what this subtraction loses is far below the ridge.
		for k, mean := range m.means {
			simd.Best().AddScaled(row[:j+1], -counts[k]*mean[j], mean)
		}
		floats.Scale(1/float64(max(rows-classes, 1)), row[:j+1])
	}
	return m, nil
}

// discriminant returns the weights of each class's log likelihood ratio against class
// 0, with the intercept first, after adding a variance to each feature's. It also
// returns the covariance's rank, if that variance is tiny.
func (m moments) discriminant(ctx context.Context, added float64) (weights [][]float64, rank int, err error) {
	width, path := len(m.covariance), simd.Best()
	factor := cholesky.New(width)
	for j, row := range m.covariance {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		if factor.Extend(row, row[j]+added, 0) > 100*ridge {
			rank++
		}
	}
	for _, mean := range m.means[1:] {
		w := make([]float64, 1+width)
		slope := floats.SubTo(w[1:], mean, m.means[0])
		factor.Solve(slope)
		w[0] = -(path.Dot(slope, mean) + path.Dot(slope, m.means[0])) / 2
		weights = append(weights, w)
	}
	return weights, rank, nil
}
