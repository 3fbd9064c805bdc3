package selection

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Step is one stage of a search: a feature added or removed, a generation, or
// for an exhaustive search a size of subset.
//
//cadxlab:type SelectionStep
type Step struct {
	Number         int     // from 1
	Added, Removed string  // a feature's name, or ""
	Count          int     // the features in the best subset at this stage
	Best           float64 // that subset's criterion
	Mean, SD       float64 // of the criterion over the subsets compared at this stage
}

// A search is one selection on one sample.
type search struct {
	*evaluator
	subset  []int // the best so far
	merit   merit
	history []Step
	task    *parallel.Task
	ticks   int
}

// ticksPerSearch is a search's share of the progress bar.
const ticksPerSearch = 100

func runSearch(ctx context.Context, p *plan, rows sample, task *parallel.Task) (*search, error) {
	j, err := newEvaluator(ctx, p, rows)
	if err != nil {
		return nil, err
	}
	s := &search{evaluator: j, task: task}
	defer s.progress(1, 1)
	switch p.Method {
	case methodSingle:
		err = s.single(ctx)
	case methodForward:
		err = s.forward(ctx)
	case methodStepwise:
		err = s.stepwise(ctx)
	case methodExhaustive:
		err = s.exhaustive(ctx)
	default:
		err = s.evolve(ctx)
	}
	return s, err
}

func (s *search) progress(done, total int) {
	ticks := max(int(ticksPerSearch*float64(done)/float64(total)), s.ticks)
	s.task.Advance(ticks - s.ticks)
	s.ticks = ticks
}

// offer keeps a subset if it is the best so far.
func (s *search) offer(subset []int, m merit) {
	if s.subset == nil || m.compare(s.merit) > 0 {
		s.subset, s.merit = slices.Clone(subset), m
	}
}

// A tally is a running mean and standard deviation (Welford, 1962).
type tally struct{ n, mean, squares float64 }

func (t *tally) add(merits ...merit) *tally {
	for _, m := range merits {
		gap := m.value - t.mean
		t.n++
		t.mean += gap / t.n
		t.squares += gap * (m.value - t.mean)
	}
	return t
}

func (t *tally) sd() float64 { return math.Sqrt(t.squares / max(t.n-1, 1)) }

func (s *search) record(step Step, compared *tally) {
	step.Number = len(s.history) + 1
	step.Mean = compared.mean
	step.SD = compared.sd()
	s.history = append(s.history, step)
}

// unused lists the features outside the subset.
func (s *search) unused() (features []int) {
	used := make([]bool, s.width())
	for _, feature := range s.subset {
		used[feature] = true
	}
	for feature := range used {
		if !used[feature] {
			features = append(features, feature)
		}
	}
	return features
}

// single ranks the features on their own, and takes the first few.
func (s *search) single(ctx context.Context) error {
	alone := s.evaluator
	if s.ownArea && s.Criterion != criterionWilks {
		p := *s.plan
		p.Classifier, p.Validation = classifierLDA, validationTraining
		var err error
		if alone, err = newEvaluator(ctx, &p, s.sample); err != nil {
			return err
		}
		alone.eitherWay = true
		s.scored += s.width()
	}
	ranked := s.unused()
	merits, err := alone.meritsOf(ctx, slices.Collect(slices.Chunk(ranked, 1))...)
	if err != nil {
		return err
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return merits[b].compare(merits[a]) })
	// A free count stops once this many more features have brought nothing.
	const patience = 10
	for count := 1; count <= s.most && (!s.free() || count <= len(s.subset)+patience); count++ {
		m, err := s.meritsOf(ctx, ranked[:count])
		if err != nil {
			return err
		}
		if count >= s.least {
			// This method ignores how features relate, so a redundant one does not bar those after it.
			m[0].redundant = 0
			s.offer(ranked[:count], m[0])
		}
		s.record(Step{Added: s.name(ranked[count-1]), Count: count, Best: m[0].value}, new(tally).add(m...))
		s.progress(count, s.most)
	}
	return nil
}

// forward adds the feature that helps most, one at a time.
func (s *search) forward(ctx context.Context) error {
	for len(s.subset) < s.most {
		candidates := s.unused()
		merits, err := s.scoreEach(ctx, len(candidates), func(i int, buffer []int) []int {
			return append(append(buffer, s.subset...), candidates[i])
		})
		if err != nil {
			return err
		}
		at := best(merits)
		if len(s.subset) >= s.least && merits[at].compare(s.merit) <= 0 {
			break
		}
		s.add(candidates[at], merits[at], merits)
	}
	return nil
}

func (s *search) add(feature int, m merit, compared []merit) {
	s.subset = append(s.subset, feature)
	s.merit = m
	s.record(Step{Added: s.name(feature), Count: len(s.subset), Best: m.value}, new(tally).add(compared...))
	s.progress(len(s.subset), s.most+1)
}
