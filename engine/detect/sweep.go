package detect

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/mammogram"
)

// SweepThreshold runs the paper's filter once on each image, then cuts it at each
// threshold and smallest area. It tabulates threshold, min_mm2, sensitivity and
// false_marks per image. Regions merge as the threshold falls, so unlike an FROC
// curve this one turns back.
//
//	sweepThreshold(phantoms(2, 1), []float64{0.6, 0.74, 0.9}, []float64{0, 4})
//
//cadxlab:verb sweepThreshold
func SweepThreshold(
	ctx context.Context, films *mammogram.Films, thresholds, minAreasMM2 []float64,
) (*frame.Frame, error) {
	if err := checkTrainable(films); err != nil {
		return nil, err
	}
	const mostCuts = 10_000
	if len(thresholds)*len(minAreasMM2) > mostCuts {
		return nil, fmt.Errorf("%d thresholds by %d areas are over the limit of %d cuts; use a coarser grid",
			len(thresholds), len(minAreasMM2), mostCuts)
	}
	var cuts, areas []float64
	for _, area := range minAreasMM2 {
		for _, threshold := range thresholds {
			if _, err := newSearch(methodPaper, threshold, area); err != nil {
				return nil, err
			}
			cuts, areas = append(cuts, threshold), append(areas, area)
		}
	}
	if cuts == nil {
		return nil, errors.New("give at least one threshold and one area")
	}
	type count struct{ hits, misplaced int }
	byImage, err := eachImage(ctx, films, "filtering", func(ctx context.Context, i int) ([]count, error) {
		p, err := search{Method: methodPaper, Threshold: paperThreshold}.start(ctx, films, i)
		if err != nil {
			return nil, err
		}
		film, counts := films.FilmAt(i), make([]count, len(cuts))
		for k := range cuts {
			missed := slices.Clone(film.Lesions)
			for _, at := range p.regionPeaks(p.index, p.indexGrid, cuts[k], areas[k]) {
				centre := p.toFilm(at.x, at.y)
				isHit := func(l mammogram.Lesion) bool { return l.Contains(centre.X, centre.Y) }
				missed = slices.DeleteFunc(missed, isHit)
				if mammogram.Under(film, mammogram.Mark{X: centre.X, Y: centre.Y}) == mammogram.OnNothing {
					counts[k].misplaced++
				}
			}
			counts[k].hits = len(film.Lesions) - len(missed)
		}
		return counts, nil
	})
	if err != nil {
		return nil, err
	}
	sensitivity, falseMarks := make([]float64, len(cuts)), make([]float64, len(cuts))
	for k := range cuts {
		var total count
		for _, counts := range byImage {
			total = count{total.hits + counts[k].hits, total.misplaced + counts[k].misplaced}
		}
		sensitivity[k] = float64(total.hits) / float64(films.Masses())
		falseMarks[k] = float64(total.misplaced) / float64(films.Len())
	}
	return frame.New(
		frame.Numbers("threshold", cuts), frame.Numbers("min_mm2", areas),
		frame.Numbers("sensitivity", sensitivity), frame.Numbers("false_marks", falseMarks),
	)
}
