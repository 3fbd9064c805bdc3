package selection

import (
	"cmp"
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

// A merit is how good a subset is.
type merit struct {
	value     float64 // of the criterion
	worth     float64 // rises with merit, and pays for each feature
	wilks     float64
	redundant int // features that are constant, or linear in the others
}

// compare is positive when a is the better. A subset with no redundant feature
// beats any that has one, and Wilks' lambda settles a tie.
func (a merit) compare(b merit) int {
	return cmp.Or(cmp.Compare(b.redundant, a.redundant), cmp.Compare(a.worth, b.worth), cmp.Compare(b.wilks, a.wilks))
}

// best returns the position of the first best merit.
func best(merits []merit) (at int) {
	for i, m := range merits {
		if m.compare(merits[at]) > 0 {
			at = i
		}
	}
	return at
}

// A judge scores subsets of a sample's features. Calls must not overlap.
type judge struct {
	*plan
	sample
	*discriminant
	eitherWay bool    // an area below 0.5 counts as its complement
	price     float64 // of a feature, in worth
	desks     sync.Pool
	known     map[string]merit
	scored    int
}

// A desk is one worker's space.
type desk struct {
	factor
	ranker   roc.Ranker
	logistic refiner
	scores   []float64
	byClass  [2][]float64
	next     []int
}

func newJudge(ctx context.Context, p *plan, s sample) (*judge, error) {
	v, err := s.divide(p.Validation, p.Folds, p.Seed)
	if err != nil {
		return nil, err
	}
	// A fitted curve needs more rows than a fold has.
	v.pooled = v.pooled || p.Criterion == criterionBinormal
	j := &judge{plan: p, sample: s, price: p.Penalty, known: map[string]merit{}}
	if p.Criterion == criterionWilks {
		// -n log(lambda) gains a chi-squared variate from a useless feature.
		j.price = math.Pow(distuv.UnitNormal.Quantile(p.Enter/2), 2)
	}
	j.discriminant, err = newDiscriminant(ctx, s, v, p.least)
	j.desks.New = func() any {
		return &desk{factor: factor{discriminant: j.discriminant}, scores: make([]float64, len(s.rows))}
	}
	return j, err
}

// scoreEach scores n subsets that have not been scored before. subset appends one to a buffer.
func (j *judge) scoreEach(ctx context.Context, n int, subset func(i int, buffer []int) []int) ([]merit, error) {
	const worthAWorker = 8192 // rows scored
	chunk := max(worthAWorker/len(j.order), 1)
	if j.fits() || j.Criterion == criterionBinormal {
		chunk = 1
	}
	j.scored += n
	merits := make([]merit, n)
	return merits, parallel.For(ctx, (n+chunk-1)/chunk, func(ctx context.Context, c int) (err error) {
		w := j.desks.Get().(*desk)
		defer j.desks.Put(w)
		for i := c * chunk; i < min((c+1)*chunk, n) && err == nil; i++ {
			w.next = subset(i, w.next[:0])
			if merits[i], err = j.score(ctx, w, w.next); err == nil {
				err = ctx.Err()
			}
		}
		return err
	})
}

// recall returns the subsets' merits, and scores only those that are new.
func (j *judge) recall(ctx context.Context, subsets ...[]int) ([]merit, error) {
	keys := make([]string, len(subsets))
	var fresh, sorted []int
	var key []byte
	for i, subset := range subsets {
		sorted, key = append(sorted[:0], subset...), key[:0]
		slices.Sort(sorted)
		for _, feature := range sorted {
			key = binary.AppendUvarint(key, uint64(feature))
		}
		keys[i] = string(key)
		if _, ok := j.known[keys[i]]; !ok {
			j.known[keys[i]], fresh = merit{}, append(fresh, i)
		}
	}
	scored, err := j.scoreEach(ctx, len(fresh), func(i int, buffer []int) []int { return append(buffer, subsets[fresh[i]]...) })
	if err != nil {
		return nil, err
	}
	for i, m := range scored {
		j.known[keys[fresh[i]]] = m
	}
	merits := make([]merit, len(subsets))
	for i, key := range keys {
		merits[i] = j.known[key]
	}
	return merits, nil
}

func (j *judge) score(ctx context.Context, w *desk, subset []int) (m merit, err error) {
	w.set(subset)
	m.wilks, m.redundant = w.wilks(len(j.size)-1), w.last().redundant
	switch {
	case j.Criterion == criterionWilks:
		m.value, m.worth = m.wilks, -float64(len(j.order))*math.Log(m.wilks)-j.price*float64(len(subset))
		return m, nil
	case j.Classifier == classifierLDA:
		w.score(w.scores, j.pooled)
	case j.Classifier == classifierLogistic:
		if w.score(w.scores, false); w.logistic.refine(ctx, &w.factor, w.scores) {
			break
		}
		fallthrough
	default:
		err = j.fitAndScore(ctx, subset, w.scores)
	}
	if err == nil {
		m.value, err = j.area(ctx, w)
	}
	if j.eitherWay {
		m.value = max(m.value, 1-m.value)
	}
	m.worth = m.value - j.price*float64(len(subset))
	return m, err
}

func (j *judge) area(ctx context.Context, w *desk) (float64, error) {
	if !j.pooled {
		var won, pairs float64
		for fold := range j.folds() {
			normal, abnormal := j.ofClass(w.scores, fold, 0), j.ofClass(w.scores, fold, 1)
			won, pairs = won+w.won(normal, abnormal), pairs+float64(len(normal))*float64(len(abnormal))
		}
		return won / pairs, nil
	}
	for class := range w.byClass {
		w.byClass[class] = w.byClass[class][:0]
		for fold := range j.folds() {
			w.byClass[class] = append(w.byClass[class], j.ofClass(w.scores, fold, class)...)
		}
	}
	if j.Criterion == criterionBinormal {
		return binormalArea(ctx, w.byClass[0], w.byClass[1])
	}
	return w.won(w.byClass[0], w.byClass[1]) / (float64(j.counts[0]) * float64(j.counts[1])), nil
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

// won counts the pairs whose abnormal score is the higher, with half for a tie.
func (w *desk) won(normal, abnormal []float64) float64 {
	const directPerRow = 40 // comparisons that cost as much as ranking a row
	pairs := len(normal) * len(abnormal)
	if w.vector != simd.Plain && pairs <= directPerRow*(len(normal)+len(abnormal)) {
		return float64(w.vector.CountPairs(normal, abnormal)) / 2
	}
	return math.Round(2*float64(pairs)*w.ranker.Between(normal, abnormal)) / 2
}

// fitAndScore trains the classifier outside each fold, and scores the rows in it.
func (j *judge) fitAndScore(ctx context.Context, subset []int, scores []float64) error {
	d, err := j.dataset(slices.Sorted(slices.Values(subset)))
	if err != nil {
		return err
	}
	return parallel.For(ctx, j.folds(), func(ctx context.Context, fold int) error {
		first, end := j.bounds[2*fold], j.bounds[2*fold+2]
		training := d
		if j.validated {
			outside := slices.Concat(j.order[:first], j.order[end:])
			slices.Sort(outside)
			training = data.Subset(d, outside)
		}
		c, err := train(ctx, j.searchTrainer, training)
		if err != nil {
			return err
		}
		s, err := scoreWith(ctx, c, data.Subset(d, j.order[first:end]))
		if err == nil && j.pooled && j.validated && s.Prior != nil {
			// Each fold's training rows have a prevalence of their own.
			s, err = s.Rescale(float64(j.counts[1]) / float64(len(j.order)))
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
