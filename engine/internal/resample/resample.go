// Package resample is the engine's bootstrap. It draws whole cases with
// replacement, each stratum apart, and tells a statistic how many times each case
// was drawn, so no rows are ever copied.
package resample

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// DefaultCount is the usual number of resamples.
const DefaultCount = 2000

const (
	fewestResamples = 20
	mostResamples   = 1_000_000
)

// A Plan says how many resamples to draw, and from which random numbers.
type Plan struct {
	Count, Seed int
	Stream      int // tells apart independent samples that share a Seed
}

// CheckCount reports a number of resamples that is out of range, as 0 is.
func CheckCount(count int) error {
	if count < fewestResamples || count > mostResamples {
		return fmt.Errorf("the number of resamples is %d, but must be from %d to %d; %d is usual",
			count, fewestResamples, mostResamples, DefaultCount)
	}
	return nil
}

// Strata are the groups of cases whose sizes every resample keeps.
type Strata struct {
	sizes    []int
	position []int32 // of each case, once the cases are sorted by stratum; nil if they are already
	cases    int
}

// Sized returns strata for cases that are numbered stratum by stratum.
func Sized(sizes ...int) Strata {
	s := Strata{sizes: sizes}
	for _, size := range sizes {
		s.cases += size
	}
	return s
}

// Listed returns strata from the numbers of each one's cases. Together, they must
// hold every number from 0 up once.
func Listed(members ...[]int32) Strata {
	sizes := make([]int, len(members))
	for k, cases := range members {
		sizes[k] = len(cases)
	}
	s := Sized(sizes...)
	s.position = make([]int32, s.cases)
	for position, number := range slices.Concat(members...) {
		s.position[number] = int32(position)
	}
	return s
}

// A Statistic writes its figures for a sample that holds case i times[i] times.
// A figure that it cannot give stays NaN.
type Statistic func(ctx context.Context, times []int32, figures []float64)

// Run returns each figure in each resample, as values[figure][resample]. Each
// worker gets a Statistic of its own, which may keep buffers. The result does not
// depend on the number of workers.
func (s Strata) Run(ctx context.Context, plan Plan, figures int, newStatistic func() Statistic) ([][]float64, error) {
	count := plan.Count
	if err := CheckCount(count); err != nil {
		return nil, err
	}
	if err := memory.Reserve(8 * float64(count) * float64(figures)); err != nil {
		return nil, err
	}
	values := make([][]float64, figures)
	for k := range values {
		values[k] = make([]float64, count)
	}
	task := parallel.Begin(ctx, "bootstrap", count)
	defer task.End()
	shares := min(count, 4*parallel.Workers(ctx))
	return values, parallel.For(ctx, shares, func(ctx context.Context, share int) error {
		statistic, draw := newStatistic(), s.drawer()
		read := make([]float64, figures)
		for i := share * count / shares; i < (share+1)*count/shares && ctx.Err() == nil; i++ {
			for k := range read {
				read[k] = math.NaN()
			}
			state := seed.Mix(plan.Seed, "bootstrap", plan.Stream, i)
			statistic(ctx, draw(rand.NewPCG(state, ^state)), read)
			for k, value := range read {
				values[k][i] = value
			}
			task.Advance(1)
		}
		return ctx.Err()
	})
}

// drawer returns a function that draws one resample, into memory that it reuses.
func (s Strata) drawer() func(*rand.PCG) []int32 {
	sorted, times := make([]int32, s.cases), make([]int32, len(s.position))
	return func(random *rand.PCG) []int32 {
		rest := sorted
		for _, size := range s.sizes {
			drawStratum(rest[:size], random)
			rest = rest[size:]
		}
		if s.position == nil {
			return sorted
		}
		for number, position := range s.position {
			times[number] = sorted[position]
		}
		return times
	}
}

// drawStratum sets how often each case is drawn, taking two draws from each random word.
func drawStratum(times []int32, random *rand.PCG) {
	clear(times)
	n := uint64(len(times))
	for range n / 2 {
		word := random.Uint64()
		times[(word>>32)*n>>32]++
		times[(word&math.MaxUint32)*n>>32]++
	}
	if n%2 == 1 {
		times[(random.Uint64()>>32)*n>>32]++
	}
}

// Usable drops, in place, the resamples that gave no value, unless they are many.
func Usable(values []float64) ([]float64, error) {
	count := len(values)
	values = slices.DeleteFunc(values, math.IsNaN)
	if len(values) < count*9/10 {
		return nil, errors.New(
			"over a tenth of the resamples lack a class or cannot be fitted; there are too few cases to bootstrap")
	}
	return values, nil
}

// Variance returns the sample variance of the values that are not NaN.
func Variance(values []float64) float64 {
	var count, mean, squares float64
	for _, x := range values {
		if math.IsNaN(x) {
			continue
		}
		count++
		gap := x - mean
		mean += gap / count
		squares += gap * (x - mean)
	}
	if count < 2 {
		return math.NaN()
	}
	return squares / (count - 1)
}

// Quantile interpolates between at least two sorted values, as R does by default.
func Quantile(sorted []float64, p float64) float64 {
	position := p * float64(len(sorted)-1)
	i := min(int(position), len(sorted)-2)
	return sorted[i] + (position-float64(i))*(sorted[i+1]-sorted[i])
}
