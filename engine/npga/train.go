package npga

import (
	"context"
	"errors"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

const maxClasses = 3

// A Snapshot is a search just after one of its generations.
type Snapshot struct {
	Generation, Generations int
	Outermost               bool                // the search is the task whose progress the context reports
	Front                   func() *Performance // builds the points, if they are wanted
}

// Train searches a family for the classifiers that no other beats in both
// sensitivity and specificity, or with three classes in the accuracy of each.
func Train(ctx context.Context, d *data.Dataset, family Family, options Options) (*Front, error) {
	return Watch(ctx, d, family, options, func(Snapshot) {})
}

// Watch is Train with an observer, which the search waits for after each generation.
// Method "weighted" has no generations in common, and never calls it.
func Watch(
	ctx context.Context, d *data.Dataset, family Family, options Options, observe func(Snapshot),
) (*Front, error) {
	s, err := newSearch(ctx, d, family, options)
	if err != nil {
		return nil, err
	}
	s.task = parallel.Begin(ctx, "npga", s.Generations*max(len(s.Lambda), 1))
	defer s.task.End()
	if s.Method == methodWeighted {
		return s.runWeighted(ctx)
	}
	return s.runPareto(ctx, observe)
}

// A search is a model with its settings.
type search struct {
	Options
	*training
	model      model
	objectives objectives
	limits     []int32 // the highest cost in each objective
	task       *parallel.Task
}

func newSearch(ctx context.Context, d *data.Dataset, family Family, options Options) (*search, error) {
	if err := d.CheckTrainable(); err != nil {
		return nil, err
	}
	switch family {
	case nil, (*Linear)(nil), (*Network)(nil), (*Rules)(nil), (*Custom)(nil):
		return nil, errors.New("the family is nil; pass Linear{}, Network{}, Rules{} or Custom{...}")
	}
	options, err := options.withDefaults(family)
	if err != nil {
		return nil, err
	}
	t := &training{
		table:      d,
		inputs:     data.LearnInputs(d),
		classes:    d.Classes(),
		counts:     d.Counts(),
		complexity: options.Complexity,
	}
	if len(t.classes) > maxClasses {
		return nil, fmt.Errorf("the data has %d classes, but a front has an objective for at most %d",
			len(t.classes), maxClasses)
	}
	if t.rows, err = readRows(t.inputs, d); err != nil {
		return nil, err
	}
	s := &search{Options: options, training: t, objectives: objectives{classes: t.classes, counts: t.counts}}
	if s.model, err = family.bind(ctx, t); err != nil {
		return nil, err
	}
	for _, count := range t.counts {
		s.limits = append(s.limits, int32(count))
	}
	if options.Complexity {
		levels, unit := s.model.complexities()
		s.limits = append(s.limits, levels)
		s.objectives.unit = unit
	}
	return s, nil
}

func (t *training) needTwoClasses(what string) error {
	if len(t.classes) > 2 {
		return fmt.Errorf("%s is for two classes, but the data has %d", what, len(t.classes))
	}
	return nil
}

// published returns the paper's algorithm, still without Select and Review.
func (s *search) published(run int) *genetic.Search[genetic.Point] {
	code := genetic.Code{Genes: s.model.genes(), Bits: geneBits}
	return &genetic.Search[genetic.Point]{
		Genes: code.Genes, Size: s.Population, Generations: s.Generations, Block: s.batch(),
		Seed:     seed.Mix(s.Seed, "npga", run),
		Create:   func(r *genetic.Rand, _ int, genes []uint16) { code.Randomise(r, genes) },
		Vary:     code.Standard(s.Crossover, s.Mutation),
		Evaluate: s.evaluate,
	}
}

// batch is the fewest candidates that are worth a worker.
func (s *search) batch() int {
	if _, slow := s.model.(*customModel); slow {
		return 2
	}
	return 2 * simd.MemberLanes
}

// evaluate shares out an island's candidates when each takes long.
func (s *search) evaluate(ctx context.Context, candidates []*candidate) error {
	const long = 20_000 // products of a row and a parameter
	batch := s.batch()
	quick := batch > 2 && len(s.rows.truth)*s.model.genes() < long
	if len(candidates) <= batch || quick {
		return s.model.evaluate(ctx, candidates)
	}
	return parallel.For(ctx, (len(candidates)+batch-1)/batch, func(ctx context.Context, i int) error {
		return s.model.evaluate(ctx, candidates[i*batch:min((i+1)*batch, len(candidates))])
	})
}

// front decodes one candidate for each distinct cost, and with onlyBest just those
// that none dominates.
func (s *search) front(ctx context.Context, name string, candidates []candidate, onlyBest bool) (*Front, error) {
	seen := data.SeenIn(s.table)
	decoded, err := parallel.Map(ctx, len(candidates), func(ctx context.Context, i int) (*Member, error) {
		c := &candidates[i]
		m := s.model.member(c)
		m.inputs, m.classes = s.inputs, s.classes
		m.seen = seen
		// Networks are searched in single precision, but a member's scores must give exactly its point.
		if _, rounded := s.model.(*networkModel); rounded {
			wrong, err := m.countErrors(ctx, s.rows)
			if err != nil {
				return nil, err
			}
			copy(c.Cost[:], wrong[:len(s.classes)])
		}
		m.Point = s.objectives.point(c.Cost)
		return m, nil
	})
	if err != nil {
		return nil, err
	}
	ranking := genetic.NewRanking(s.limits)
	ranking.Rank(candidates)
	var members []*Member
	var costs []genetic.Point
	for i, cost := range ranking.Points {
		if !onlyBest || ranking.Dominators[i] == 0 {
			members = append(members, decoded[ranking.Last[i]])
			costs = append(costs, cost)
		}
	}
	return newFront(name, s.objectives, members, costs), nil
}

func costsOf(candidates []candidate) []genetic.Point {
	costs := make([]genetic.Point, len(candidates))
	for i, c := range candidates {
		costs[i] = c.Cost
	}
	return costs
}
