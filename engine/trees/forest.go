package trees

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// Forest holds the options of trainForest.
//
//cadxlab:options Forest
type Forest struct {
	Trees    int // 500 by default
	Features int // drawn for each split; by default the square root of their number
	MinLeaf  int // about the fewest rows in a leaf; 3 by default, and 1 under 20 rows
	Depth    int // the most splits from the root to a leaf; by default there is no limit
	Seed     int
}

const maxTrees = 100_000

// TrainForest grows a random forest (Breiman, 2001), for any number of classes. Each tree
// learns from a bootstrap sample of the cases, so the rows of a case stay together. A
// probability is the mean of the class's share in each tree's leaf. The training shares
// count as one more tree, so that it is never 0 or 1.
//
//	fit, held := example("wdbc").Split(0.7, 1)
//	roc(trainForest(fit).Score(held))
//
//cadxlab:verb trainForest
func TrainForest(ctx context.Context, d *data.Dataset, options Forest) (*Ensemble, error) {
	if err := d.CheckTrainable(); err != nil {
		return nil, err
	}
	p := d.Parts()
	err := errors.Join(checkCount("Trees", options.Trees, maxTrees),
		checkCount("Features", options.Features, len(p.Names)),
		checkCount("MinLeaf", options.MinLeaf, math.MaxInt32), checkCount("Depth", options.Depth, math.MaxInt32))
	if err != nil {
		return nil, err
	}
	options.Trees = cmp.Or(options.Trees, 500)
	options.MinLeaf = cmp.Or(options.MinLeaf, 1+2*one(d.Len() >= 20))
	leaves := min(float64(d.Len())/float64(2*options.MinLeaf), math.Exp2(float64(cmp.Or(options.Depth, 40))))
	bytesPerLeaf := float64(24 + 8*len(p.Classes)) // its nodes, and its values
	if err := memory.Reserve(float64(options.Trees) * leaves * bytesPerLeaf); err != nil {
		return nil, fmt.Errorf("the forest would be too large; use fewer Trees or a larger MinLeaf: %w", err)
	}
	most := maxBins
	if d.Len() <= 400 { // few rows cannot place a threshold more finely, and fewer bins are faster
		most = 64
	}
	b, err := newBins(ctx, p.Features, most)
	if err != nil {
		return nil, err
	}
	cases := data.GroupCases(p.Case, p.Truth)
	builders := sync.Pool{New: func() any { return options.newBuilder(b, len(p.Classes)) }}
	task := parallel.Begin(ctx, "trainForest", options.Trees)
	defer task.End()

	e := newEnsemble(methodForest, d, b)
	share := 1 / float64(options.Trees+1)
	e.shares = true
	for k, prior := range e.labels.Prior {
		e.base[k] = prior * share
	}
	const batch = 256 // trees whose splits are held at once
	for first := 0; first < options.Trees; first += batch {
		count := min(batch, options.Trees-first)
		trees, err := parallel.Map(ctx, count, func(ctx context.Context, t int) (grown, error) {
			w := builders.Get().(*builder)
			defer builders.Put(w)
			defer task.Advance(1)
			w.random = seed.New(options.Seed, "trainForest", first+t)
			w.features = append(w.features[:0], b.varying...)
			w.bootstrap(cases, p.Truth)
			return w.grow(ctx)
		})
		if err != nil {
			return nil, err
		}
		for _, t := range trees {
			t.Class = 1
			e.add(t, share)
		}
	}
	return e.finish(), nil
}

func checkCount(name string, value, most int) error {
	if value < 0 || value > most {
		return fmt.Errorf("%s is %d, but must be between 1 and %d", name, value, most)
	}
	return nil
}

func (options Forest) newBuilder(b *bins, classes int) *builder {
	w := newBuilder(b, classes-1)
	w.maxDepth = cmp.Or(options.Depth, math.MaxInt32)
	w.minLeaf = options.MinLeaf
	w.perNode = cmp.Or(options.Features, max(int(math.Sqrt(float64(len(b.varying)))), 1))
	return w
}

// bootstrap draws as many cases as there are, with replacement. A row's weight is how often
// its case was drawn, and that is also its value in its own class's output.
func (b *builder) bootstrap(cases data.Cases, truth []int) {
	draws := b.spareRows[:len(cases.Class)]
	clear(draws)
	for range draws {
		draws[b.random.IntN(len(draws))]++
	}
	if b.sample == nil {
		b.sample = make([]int32, b.rows)
	}
	sample, count := b.sample[:b.rows], 0
	for row, c := range cases.Of {
		sample[count] = int32(row)
		count += one(draws[c] > 0)
	}
	b.sample = sample[:count]
	for k := range b.tallies {
		b.tallies[k] = b.tallies[k][:0]
		for _, row := range b.sample {
			weight := draws[cases.Of[row]]
			b.tallies[k] = append(b.tallies[k], newTally(weight*int32(one(truth[row] == k+1)), weight))
		}
	}
}
