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
	if err = errors.Join(err, mammogram.CheckMarks(marks)); err != nil {
		return nil, err
	}
	if !marks.Films.HasTruth() {
		return nil, errors.New("the images have no truth, so no mark can be judged; give loadImages a Truth")
	}
	c.Name, c.Hit = marks.Name, r.String()
	if marks.Cap > 0 && (c.MaxMarks == 0 || marks.Cap < c.MaxMarks) {
		c.MaxMarks = marks.Cap
	}
	for _, left := range marks.Films.LeftOut() {
		c.Notes = append(c.Notes, fmt.Sprintf("Left out %s: %s.", left.Name, strings.TrimSuffix(left.Reason, ".")))
	}
	films := marks.Films.List()
	return parallel.Map(ctx, len(films), func(_ context.Context, i int) (image, error) {
		return r.judge(films[i], best(marks.ByImage[i], c.MaxMarks, func(m mammogram.Mark) float64 { return m.Score }))
	})
}

// best returns the marks with the highest scores, or all if limit is 0.
func best[M any](marks []M, limit int, score func(M) float64) []M {
	if limit == 0 || len(marks) <= limit {
		return marks
	}
	return slices.SortedStableFunc(slices.Values(marks), func(a, b M) int { return cmp.Compare(score(b), score(a)) })[:limit]
}

func (r rule) judge(film mammogram.Film, marks []mammogram.Mark) (image, error) {
	im := image{name: film.Name, patient: film.Patient, marks: len(marks), truth: fmt.Sprint(film.Width, film.Height)}
	findings := slices.Concat(film.Lesions, film.Ignored)
	var regions []mammogram.Region
	for k, finding := range findings {
		im.truth += fmt.Sprint(";", finding.X, finding.Y, finding.Radius, k < len(film.Lesions))
		if k < len(film.Lesions) {
			im.lesions = append(im.lesions, lesion{math.NaN(), 1 / float64(len(film.Lesions))})
		}
		if r.kind == hitOverlap {
			regions = append(regions, finding.Region())
		}
	}
	if r.kind == hitDistance && !(film.PixelMM > 0) {
		return image{}, fmt.Errorf("the size of %s's pixels is unknown, so distances are too; give loadImages a PixelMM", film.Name)
	}
	for _, mark := range marks {
		var inside mammogram.Region
		if r.kind == hitOverlap && len(mark.Outline) == 0 {
			return image{}, fmt.Errorf(`a mark on %s has no outline to overlap with; use the Hit rule "centre", or give loadMarks a Radius`, film.Name)
		}
		if len(regions) > 0 {
			inside = mammogram.Fill(mark.Outline)
		}
		isFalse := true
		for k, finding := range findings {
			var hits bool
			switch r.kind {
			case hitCentre:
				hits = finding.Contains(mark.X, mark.Y)
			case hitOverlap:
				hits = regions[k].Overlap(inside) > r.overlap
			case hitDistance:
				hits = math.Hypot(mark.X-finding.X, mark.Y-finding.Y)*film.PixelMM <= r.distanceMM*(1+slack)
			}
			if isFalse = isFalse && !hits; hits && k < len(im.lesions) {
				im.lesions[k].score = higher(im.lesions[k].score, mark.Score)
			}
		}
		if isFalse {
			im.falseMarks = append(im.falseMarks, mark.Score)
		}
	}
	return im, nil
}
