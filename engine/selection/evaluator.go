package selection

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// An evaluator scores subsets of a sample's features. Calls must not overlap.
type evaluator struct {
	*plan
	sample
	*discriminant
	eitherWay  bool    // an area below 0.5 counts as its complement
	penalty    float64 // for each feature, on the scale of merit.penalised
	workspaces sync.Pool
	known      map[string]merit
	scored     int
}

// A workspace is one worker's space.
type workspace struct {
	factor
	ranker   roc.Ranker
	logistic logisticSolver
	scores   []float64
	byClass  [2][]float64
	next     []int
}

func newEvaluator(ctx context.Context, p *plan, s sample) (*evaluator, error) {
	v, err := s.divide(p.Validation, p.Folds, p.Seed)
	if err != nil {
		return nil, err
	}
	// A fitted curve needs more rows than a fold has.
	v.pooled = v.pooled || p.Criterion == criterionBinormal
	e := &evaluator{plan: p, sample: s, penalty: p.Penalty, known: map[string]merit{}}
	if p.Criterion == criterionWilks {
		// A useless feature adds a chi-squared variate with 1 degree of freedom to -n log(lambda).
		e.penalty = math.Pow(distuv.UnitNormal.Quantile(p.Enter/2), 2)
	}
	e.discriminant, err = newDiscriminant(ctx, s, v, p.least)
	e.workspaces.New = func() any {
		return &workspace{factor: factor{discriminant: e.discriminant}, scores: make([]float64, len(s.rows))}
	}
	return e, err
}

// scoreEach scores n subsets that have not been scored before. subset appends one to a buffer.
func (e *evaluator) scoreEach(ctx context.Context, n int, subset func(i int, buffer []int) []int) ([]merit, error) {
	const rowsPerTask = 8192 // rows scored
	chunk := max(rowsPerTask/len(e.order), 1)
	if e.fits() || e.Criterion == criterionBinormal {
		chunk = 1
	}
	e.scored += n
	merits := make([]merit, n)
	return merits, parallel.For(ctx, (n+chunk-1)/chunk, func(ctx context.Context, c int) (err error) {
		w := e.workspaces.Get().(*workspace)
		defer e.workspaces.Put(w)
		for i := c * chunk; i < min((c+1)*chunk, n) && err == nil; i++ {
			w.next = subset(i, w.next[:0])
			if merits[i], err = e.score(ctx, w, w.next); err == nil {
				err = ctx.Err()
			}
		}
		return err
	})
}

// meritsOf returns the subsets' merits, and scores only those that are new.
func (e *evaluator) meritsOf(ctx context.Context, subsets ...[]int) ([]merit, error) {
	keys := make([]string, len(subsets))
	var fresh, sorted []int
	var key []byte
	for i, subset := range subsets {
		sorted = append(sorted[:0], subset...)
		key = key[:0]
		slices.Sort(sorted)
		for _, feature := range sorted {
			key = binary.AppendUvarint(key, uint64(feature))
		}
		keys[i] = string(key)
		if _, ok := e.known[keys[i]]; !ok {
			e.known[keys[i]] = merit{}
			fresh = append(fresh, i)
		}
	}
	scored, err := e.scoreEach(ctx, len(fresh), func(i int, buffer []int) []int {
		return append(buffer, subsets[fresh[i]]...)
	})
	if err != nil {
		return nil, err
	}
	for i, m := range scored {
		e.known[keys[fresh[i]]] = m
	}
	merits := make([]merit, len(subsets))
	for i, key := range keys {
		merits[i] = e.known[key]
	}
	return merits, nil
}

// score returns the merit of one subset.
func (e *evaluator) score(ctx context.Context, w *workspace, subset []int) (m merit, err error) {
	w.set(subset)
	m.wilks = w.wilks(len(e.size) - 1)
	m.redundant = w.last().redundant
	switch {
	case e.Criterion == criterionWilks:
		m.value = m.wilks
		m.penalised = -float64(len(e.order))*math.Log(m.wilks) - e.penalty*float64(len(subset))
		return m, nil
	case e.Classifier == classifierLDA:
		w.score(w.scores, e.pooled)
	case e.Classifier == classifierLogistic:
		w.score(w.scores, false)
		if w.logistic.refine(ctx, &w.factor, w.scores) {
			break
		}
		fallthrough
	default:
		err = e.fitAndScore(ctx, subset, w.scores)
	}
	if err == nil {
		m.value, err = e.area(ctx, w)
	}
	if e.eitherWay {
		m.value = max(m.value, 1-m.value)
	}
	m.penalised = m.value - e.penalty*float64(len(subset))
	return m, err
}

// area returns the AUC of the workspace's scores. Unless they are pooled, pairs form only within a fold.
func (e *evaluator) area(ctx context.Context, w *workspace) (float64, error) {
	if !e.pooled {
		var inOrder, pairs float64
		for fold := range e.folds() {
			normal := e.ofClass(w.scores, fold, 0)
			abnormal := e.ofClass(w.scores, fold, 1)
			inOrder += w.mannWhitney(normal, abnormal)
			pairs += float64(len(normal)) * float64(len(abnormal))
		}
		return inOrder / pairs, nil
	}
	for class := range w.byClass {
		w.byClass[class] = w.byClass[class][:0]
		for fold := range e.folds() {
			w.byClass[class] = append(w.byClass[class], e.ofClass(w.scores, fold, class)...)
		}
	}
	if e.Criterion == criterionBinormal {
		return binormalArea(ctx, w.byClass[0], w.byClass[1])
	}
	return w.mannWhitney(w.byClass[0], w.byClass[1]) / (float64(e.counts[0]) * float64(e.counts[1])), nil
}

func binormalArea(ctx context.Context, normal, abnormal []float64) (float64, error) {
	truth := append(make([]int, len(normal), len(normal)+len(abnormal)), slices.Repeat([]int{1}, len(abnormal))...)
	curve, err := roc.New(data.Scores{Value: slices.Concat(normal, abnormal), Truth: truth}, roc.Options{})
	if err == nil {
		curve, err = curve.Binormal(ctx)
	}
	if err != nil {
		return 0, err
	}
	return curve.AUC, nil
}

// mannWhitney counts the pairs whose abnormal score is the higher, with half for a tie.
func (w *workspace) mannWhitney(normal, abnormal []float64) float64 {
	const directPerRow = 40 // comparisons that cost as much as ranking a row
	pairs := len(normal) * len(abnormal)
	if w.vector != simd.Plain && pairs <= directPerRow*(len(normal)+len(abnormal)) {
		return float64(w.vector.CountPairs(normal, abnormal)) / 2
	}
	return math.Round(2*float64(pairs)*w.ranker.Between(normal, abnormal)) / 2
}

// fitAndScore trains the classifier outside each fold, and scores the rows in it.
func (e *evaluator) fitAndScore(ctx context.Context, subset []int, scores []float64) error {
	d, err := e.dataset(slices.Sorted(slices.Values(subset)))
	if err != nil {
		return err
	}
	return parallel.For(ctx, e.folds(), func(ctx context.Context, fold int) error {
		first := e.bounds[2*fold]
		end := e.bounds[2*fold+2]
		training := d
		if e.validated {
			outside := slices.Concat(e.order[:first], e.order[end:])
			slices.Sort(outside)
			training = d.Subset(outside)
		}
		c, err := train(ctx, e.searchTrainer, training)
		if err != nil {
			return err
		}
		s, err := scoreWith(ctx, c, d.Subset(e.order[first:end]))
		if err == nil && e.pooled && e.validated && s.Prior != nil {
			// Each fold's training rows have a prevalence of their own.
			s, err = s.Rescale(float64(e.counts[1]) / float64(len(e.order)))
		}
		copy(scores[first:end], s.Value)
		return err
	})
}

// scoreWith checks that a classifier gives each row a number, and adds the rows'
// identity if it gave only numbers.
func scoreWith(ctx context.Context, c data.Classifier, d *data.Dataset) (data.Scores, error) {
	s, err := c.Score(ctx, d)
	switch {
	case err != nil:
	case len(s.Value) != d.Len():
		err = fmt.Errorf("the classifier gave %d scores for %d rows", len(s.Value), d.Len())
	case slices.ContainsFunc(s.Value, math.IsNaN):
		err = fmt.Errorf("the classifier gave a score of NaN with the features %q", d.Names())
	case s.Truth == nil:
		given := s
		s = data.ScoresOf(d, given.Value)
		s.Posterior, s.Prior = given.Posterior, given.Prior
		s.Seen, s.Notes = given.Seen, given.Notes
	}
	return s, err
}
