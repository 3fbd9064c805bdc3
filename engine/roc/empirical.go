package roc

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/radix"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Options choose a curve's confidence interval.
//
//cadxlab:options ROC
type Options struct {
	Interval string  // "logit" (the default), which keeps its coverage near 1, or "wald", as pROC gives
	Level    float64 // of confidence; 0.95 by default
	Pooled   bool    // of scores from CV{By}: rank all sites' rows as one, so that differences between sites count too
}

// NewContext returns the empirical ROC curve of two classes' scores. A higher score is
// more suspicious, a tie counts one half, and an area below 0.5 stays there.
//
// The standard error is DeLong's. Where a Case has several rows it is
// Obuchowski's, and for cross-validated scores it allows for the training.
// Scores from CV{By} give the mean curve within sites. Scores of cases that their
// classifier has seen give an apparent curve, and a mix with unseen ones is refused.
//
//	c := roc(scores([]float64{1, 2, 3, 4, 5, 6}, []int{0, 0, 1, 0, 1, 1}))
//	fmt.Println(c.AUC, c.Low, c.High)
//
//cadxlab:verb roc
func NewContext(ctx context.Context, s data.Scores, options Options) (*Curve, error) {
	scale, errScale := suggest.Choose("Interval", options.Interval, "logit", "wald")
	level, errLevel := ConfidenceLevel(options.Level)
	if err := errors.Join(errScale, errLevel); err != nil {
		return nil, err
	}
	rows, err := newSample(ctx, s)
	if err != nil {
		return nil, err
	}
	rows.wald = scale == "wald"
	if rows.bySite() && !options.Pooled {
		return rows.withinSites(ctx, level)
	}
	return rows.pooled(ctx, level)
}

// New is NewContext with no way to interrupt the refits that cross-validated scores need.
func New(s data.Scores, options Options) (*Curve, error) {
	return NewContext(context.Background(), s, options)
}

// NewUnclustered is New for scores whose cases are known to have one row each,
// which saves grouping them.
func NewUnclustered(s data.Scores, options Options) (*Curve, error) {
	ids := s.Case
	s.Case = nil
	c, err := New(s, options)
	if err == nil {
		c.sample.ids = slices.Clone(ids)
	}
	return c, err
}

// A sample is a curve's own copy of its scores.
type sample struct {
	value    []float64
	class    []uint8 // 0 or 1
	count    [2]int  // rows of each class
	ids      []string
	source   string
	sources  []string // nil unless the rows have several
	row      []int
	fold     []int // nil unless cross-validated
	folds    int
	cv       *crossValidation // nil unless cross-validated
	clusters *clusters        // nil when every row is its own case
	wald     bool

	apparent   bool    // the classifier has seen every case
	prevalence float64 // as Rescale stated it, or 0
	notes      []string
}

// bytesPerScore is what a curve holds: a score, its class and a point.
const bytesPerScore = 33

func newSample(ctx context.Context, s data.Scores) (*sample, error) {
	if err := data.CheckScores(s); err != nil {
		return nil, err
	}
	if len(s.Value) > math.MaxInt32/2 {
		return nil, fmt.Errorf("there are %d scores; the limit is %d", len(s.Value), math.MaxInt32/2)
	}
	if err := memory.Reserve(bytesPerScore * float64(len(s.Value))); err != nil {
		return nil, err
	}
	apparent, err := data.Apparent(s)
	if err != nil {
		return nil, err
	}
	rows := &sample{
		value: slices.Clone(s.Value), class: make([]uint8, len(s.Value)),
		ids: slices.Clone(s.Case), source: s.Source, sources: slices.Clone(s.Sources), row: slices.Clone(s.Row),
		apparent: apparent, prevalence: s.Prevalence, notes: slices.Clone(s.Notes),
	}
	for i, class := range s.Truth {
		if class > 1 {
			return nil, fmt.Errorf("row %d has class %s, but a curve needs classes 0 and 1 alone; choose two with s.Versus(positive, negative)",
				i+1, className(s, class))
		}
		rows.class[i] = uint8(class)
		rows.count[1] += class
	}
	rows.count[0] = len(s.Value) - rows.count[1]
	if rows.count[0] == 0 || rows.count[1] == 0 {
		return nil, fmt.Errorf("the scores have only one class (%s); a curve needs rows of two", className(s, s.Truth[0]))
	}
	if s.Posterior != nil && len(s.Posterior[0]) > 2 {
		return nil, errors.New("the scores are probabilities of more than two classes; choose two with s.Versus(positive, negative)")
	}
	rows.clusters = newClusters(s, rows.class)
	return rows, rows.keepValidation(ctx, s)
}

func className(s data.Scores, class int) string {
	if class < len(s.Classes) {
		return s.Classes[class]
	}
	return fmt.Sprint(class)
}

// cases returns how many cases have rows of each class.
func (s *sample) cases() [2]int {
	if s.clusters != nil {
		return s.clusters.with
	}
	return s.count
}

// traced returns the empirical curve with no interval.
func (s *sample) traced() *Curve {
	c := blank(KindEmpirical)
	c.setSample(s)
	c.trace()
	return c
}

// pooled returns the empirical curve of all the rows, with its interval.
func (s *sample) pooled(ctx context.Context, level float64) (*Curve, error) {
	c := s.traced()
	c.Level, c.Method = level, "DeLong"
	if s.clusters != nil {
		c.Method = "Obuchowski, by case"
	}
	if s.repeated() {
		c.AUC, _ = c.meanArea()
	}
	if s.cv != nil {
		c.FoldAUC = s.foldAreas()
	}
	if s.bySite() {
		c.note("The rows of every %s are ranked as one, so differences between them count too. "+
			"The interval holds for these alone, not for new ones.", s.cv.By)
		s.cv.By = ""
	}
	variance := c.areaVariance()
	if err := s.allowForTraining(ctx, variance); err != nil {
		return nil, err
	}
	c.setInterval(variance)
	return c, nil
}

// setSample gives a new curve its scores, and what they say of themselves.
func (c *Curve) setSample(s *sample) {
	c.sample, c.Apparent = s, s.apparent
	c.Notes = s.addNotes(c.Notes)
	c.setCounts()
}

// addNotes appends those of the scores' notes that are not there yet. Every result has them.
func (s *sample) addNotes(notes []string) []string {
	if s == nil {
		return notes
	}
	own := s.notes
	if s.apparent {
		own = slices.Concat([]string{data.ApparentNote}, own)
	}
	for _, note := range own {
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}

func (c *Curve) setCounts() {
	s := c.sample
	c.Negatives, c.Positives = s.count[0], s.count[1]
	c.Rows, c.Cases = len(s.value), len(s.value)
	if s.clusters != nil {
		c.Cases = len(s.clusters.class)
	}
}

// trace sets the points and the area, which it counts in whole numbers. The
// sort works in the memory of the points, which saves a quarter of the peak.
func (c *Curve) trace() {
	n, m := c.sample.count[0], c.sample.count[1]
	fpf, tpf, threshold := make([]float64, n+m+2), make([]float64, n+m+1), make([]float64, n+m+1)
	counts := words(tpf)
	low, high := c.sample.sortedKeys(words(fpf), counts)
	var halves int64
	points := 1
	for i, j := 0, 0; i+j < n+m; points++ {
		key, i0, j0 := min(low[i], high[j]), i, j
		i, j = i+one(low[i] == key), j+one(high[j] == key)
		for low[i] == key {
			i++
		}
		for high[j] == key {
			j++
		}
		halves += int64(i-i0) * int64(j+j0)
		counts[points], threshold[points] = uint64(i)<<32|uint64(j), scoreOf(key)
	}
	counts[0], threshold[0] = 0, math.Inf(1)
	for k, count := range counts[:points] {
		fpf[k], tpf[k] = float64(int32(count>>32))/float64(n), float64(int32(count))/float64(m)
	}
	c.FPF, c.TPF, c.Threshold = trimmed(fpf, points), trimmed(tpf, points), trimmed(threshold, points)
	c.AUC = float64(halves) / (2 * float64(n) * float64(m))
	c.digest = c.digestOfPoints()
}

// words returns the same memory as integers.
func words(values []float64) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}

// trimmed returns the first n values, and lets go of the memory if they fill little of it.
func trimmed(values []float64, n int) []float64 {
	if n < len(values)/2 {
		return slices.Clone(values[:n])
	}
	return values[:n:n]
}

// sortedKeys fills keys with each class's in order, each ending in one that no score has.
func (s *sample) sortedKeys(keys, scratch []uint64) (low, high []uint64) {
	n, m := s.count[0], s.count[1]
	next := [2]int{0, n + 1}
	for i, x := range s.value {
		class := s.class[i] & 1
		keys[next[class]] = keyOf(x)
		next[class]++
	}
	low, high = keys[:n+1], keys[n+1:]
	low[n], high[m] = math.MaxUint64, math.MaxUint64
	radix.Sort(low[:n], scratch)
	radix.Sort(high[:m], scratch)
	return low, high
}

// pointOfRows returns, for each row, the point at which it is first called
// positive. Open addressing finds it several times faster than a map or a search.
func (c *Curve) pointOfRows() []int32 {
	size := bits.Len(uint(len(c.Threshold))) + 1
	table := make([]int32, 1<<size)
	slot := func(x float64) int {
		key := keyOf(x)
		i := int((key ^ key>>32) * 0x9e3779b97f4a7c15 >> (64 - size))
		for table[i] != 0 && c.Threshold[table[i]] != x {
			i = (i + 1) & (len(table) - 1)
		}
		return i
	}
	for k := 1; k < len(c.Threshold); k++ {
		table[slot(c.Threshold[k])] = int32(k)
	}
	points := make([]int32, len(c.sample.value))
	for i, x := range c.sample.value {
		points[i] = table[slot(x)]
	}
	return points
}

// scores undoes newSample. The result shares the sample's memory.
func (s *sample) scores() data.Scores {
	scores := data.Scores{Value: s.value, Truth: make([]int, len(s.class)), Case: s.ids, Source: s.source, Row: s.row}
	for i, class := range s.class {
		scores.Truth[i] = int(class)
	}
	scores.Sources = s.sources
	scores.Prevalence, scores.Notes = s.prevalence, s.notes
	if s.apparent {
		scores.Seen = slices.Repeat([]bool{true}, len(s.value))
	}
	if s.cv != nil {
		return s.validated(scores)
	}
	return scores
}
