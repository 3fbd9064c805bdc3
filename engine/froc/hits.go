package froc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

const (
	hitCentre   = "centre"
	hitOverlap  = "overlap"
	hitDistance = "distance"
)

// A rule decides whether a mark hits a finding.
type rule struct {
	kind                string
	overlap, distanceMM float64
}

func ruleOf(o Options) (rule, error) {
	switch {
	case strings.EqualFold(o.Hit, "center"):
		o.Hit = hitCentre
	case o.Hit == "" && o.Overlap != 0:
		o.Hit = hitOverlap
	case o.Hit == "" && o.DistanceMM != 0:
		o.Hit = hitDistance
	}
	kind, err := suggest.Choose("Hit", o.Hit, hitCentre, hitOverlap, hitDistance)
	switch {
	case err != nil:
	case o.Overlap != 0 && kind != hitOverlap, o.DistanceMM != 0 && kind != hitDistance:
		err = fmt.Errorf(`the Hit rule is %q, but Overlap goes with "overlap" and DistanceMM with "distance"`, kind)
	case !(o.Overlap >= 0 && o.Overlap < 1):
		err = fmt.Errorf("the Overlap is %v, but must be at least 0 and below 1", o.Overlap)
	case kind == hitDistance && !(o.DistanceMM > 0):
		err = errors.New(`the Hit rule "distance" needs a DistanceMM above 0`)
	}
	return rule{kind, o.Overlap, o.DistanceMM}, err
}

func (r rule) String() string {
	switch {
	case r.kind == hitCentre:
		return "the mark's centre is in the lesion"
	case r.kind == hitDistance:
		return fmt.Sprintf("the centres are within %g mm", r.distanceMM)
	case r.overlap == 0:
		return "the mark's outline overlaps the lesion"
	}
	return fmt.Sprintf("the intersection over the union exceeds %g", r.overlap)
}

func (c *Curve) judgeMarks(ctx context.Context, marks *mammogram.Marks, options Options) ([]image, error) {
	r, err := ruleOf(options)
	if err != nil {
		return nil, err
	}
	if c.Apparent, c.Notes, err = checkScorable(marks); err != nil {
		return nil, err
	}
	c.Name, c.Hit = marks.Name, r.String()
	if marks.Cap > 0 && (c.MaxMarks == 0 || marks.Cap < c.MaxMarks) {
		c.MaxMarks = marks.Cap
	}
	films := marks.Films.List()
	return parallel.Map(ctx, len(films), func(_ context.Context, i int) (image, error) {
		return r.judge(films[i], best(marks.ByImage[i], c.MaxMarks, scoreOf))
	})
}

func scoreOf(m mammogram.Mark) float64 { return m.Score }

// checkScorable refuses marks that cannot be judged. It returns whether figures
// from them are apparent, and the notes that go with any such figures.
func checkScorable(marks *mammogram.Marks) (apparent bool, notes []string, err error) {
	if err := marks.Check(); err != nil {
		return false, nil, err
	}
	if !marks.Films.HasTruth() {
		return false, nil, errors.New("the images have no truth, so no mark can be judged; give loadImages a Truth")
	}
	if apparent, err = marks.Apparent(); apparent {
		notes = append(notes, mammogram.ApparentNote)
	}
	notes = append(notes, marks.Notes...)
	for _, left := range marks.Films.LeftOut() {
		notes = append(notes, fmt.Sprintf("Left out %s: %s.", left.Name, strings.TrimSuffix(left.Reason, ".")))
	}
	return apparent, notes, err
}

// best returns the marks with the highest scores, or all if limit is 0.
func best[M any](marks []M, limit int, score func(M) float64) []M {
	if limit == 0 || len(marks) <= limit {
		return marks
	}
	highestFirst := func(a, b M) int { return cmp.Compare(score(b), score(a)) }
	return slices.SortedStableFunc(slices.Values(marks), highestFirst)[:limit]
}

// check refuses marks that the rule cannot judge.
func (r rule) check(film *mammogram.Film, marks []mammogram.Mark) error {
	if r.kind == hitDistance && !(film.PixelMM > 0) {
		return fmt.Errorf("the size of %s's pixels is unknown, so distances are too; give loadImages a PixelMM",
			film.Name)
	}
	isPoint := func(m mammogram.Mark) bool { return len(m.Outline) == 0 && m.Box == mammogram.Box{} }
	if r.kind == hitOverlap && slices.ContainsFunc(marks, isPoint) {
		return fmt.Errorf(`a mark on %s has no outline to overlap with; use the Hit rule "centre", `+
			"or give loadMarks a Radius", film.Name)
	}
	return nil
}

func (r rule) hits(film *mammogram.Film, finding *mammogram.Lesion, mark *mammogram.Mark) bool {
	switch r.kind {
	case hitOverlap:
		return finding.Overlap(*mark) > r.overlap
	case hitDistance:
		return distanceMM(film, finding, mark) <= r.distanceMM*(1+slack)
	}
	return finding.Contains(mark.X, mark.Y)
}

func distanceMM(film *mammogram.Film, finding *mammogram.Lesion, mark *mammogram.Mark) float64 {
	width, height := film.PixelSize()
	return math.Hypot((mark.X-finding.X)*width, (mark.Y-finding.Y)*height)
}

// match returns the position of each lesion's best mark, or -1, and those of the false marks.
func (r rule) match(film *mammogram.Film, marks []mammogram.Mark) (bestOf, falseMarks []int) {
	bestOf = slices.Repeat([]int{-1}, len(film.Lesions))
	for m := range marks {
		isFalse := true
		for k := range film.Lesions {
			if r.hits(film, &film.Lesions[k], &marks[m]) {
				if isFalse = false; bestOf[k] < 0 || marks[m].Score > marks[bestOf[k]].Score {
					bestOf[k] = m
				}
			}
		}
		for k := 0; k < len(film.Ignored) && isFalse; k++ {
			isFalse = !r.hits(film, &film.Ignored[k], &marks[m])
		}
		if isFalse {
			falseMarks = append(falseMarks, m)
		}
	}
	return bestOf, falseMarks
}

func (r rule) judge(film mammogram.Film, marks []mammogram.Mark) (image, error) {
	if err := r.check(&film, marks); err != nil {
		return image{}, err
	}
	im := image{name: film.Name, patient: film.Patient, marks: len(marks), truth: fmt.Sprint(film.Width, film.Height)}
	for k, finding := range slices.Concat(film.Lesions, film.Ignored) {
		im.truth += fmt.Sprint(";", finding.X, finding.Y, finding.Radius, k < len(film.Lesions))
	}
	bestOf, falseMarks := r.match(&film, marks)
	for _, m := range bestOf {
		found := lesion{score: math.NaN(), weight: 1 / float64(len(film.Lesions))}
		if m >= 0 {
			found.score = marks[m].Score
		}
		im.lesions = append(im.lesions, found)
	}
	im.falseMarks = make([]float64, len(falseMarks))
	for k, m := range falseMarks {
		im.falseMarks[k] = marks[m].Score
	}
	return im, nil
}
