package detect

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A shortlist is what stays of an image once its candidates are scored: the highest,
// without their features.
type shortlist struct {
	marks []mammogram.Mark
	// These are nil unless the scores are to be revised in context.
	logOdds []float64
	sites   []site

	notes       []string
	fingerprint mammogram.Fingerprint
	inverted    bool
}

// contenders are the candidates of an image that bear on others' scores. They are also
// enough to choose the usual number of marks from.
const contenders = 12

// newShortlist keeps enough candidates for so many final marks.
func newShortlist(ctx context.Context, classifier data.Classifier, names []string, r result,
	limit int,
) (shortlist, error) {
	s := shortlist{fingerprint: r.fingerprint, inverted: r.inverted}
	if len(r.candidates) == 0 {
		return s, nil
	}
	scores, err := score(ctx, classifier, names, r.candidates)
	if err != nil {
		return s, err
	}
	var sites []site
	if _, isDetector := classifier.(*Detector); isDetector && len(scores.LogOdds) == len(scores.Value) {
		sites = sitesOf(r.candidates, names)
	}
	for rank, k := range descending(scores.Value) {
		if rank >= contenders && limit <= defaultMaxMarks {
			break
		}
		mark := r.candidates[k].Mark
		mark.Score = scores.Value[k]
		if s.marks = append(s.marks, mark); sites != nil {
			s.logOdds, s.sites = append(s.logOdds, scores.LogOdds[k]), append(s.sites, sites[k])
		}
	}
	s.notes = scores.Notes
	return s, nil
}

// descending returns the positions of values, from the highest.
func descending(values []float64) []int {
	order := make([]int, len(values))
	for k := range order {
		order[k] = k
	}
	slices.SortStableFunc(order, func(j, k int) int { return cmp.Compare(values[k], values[j]) })
	return order
}

func score(ctx context.Context, classifier data.Classifier, names []string, found []candidate) (data.Scores, error) {
	rows, err := data.New(data.Parts{
		Names: slices.Clone(names), Features: columnsOf(found, len(names)),
		Truth: make([]int, len(found)), Classes: classNames(),
	})
	if err != nil {
		return data.Scores{}, err
	}
	scores, err := classifier.Score(ctx, rows)
	if err == nil && len(scores.Value) != len(found) {
		err = fmt.Errorf("the classifier gave %d scores for %d candidates", len(scores.Value), len(found))
	}
	return scores, err
}

// finalMarks keeps the highest of each image's shortlist, and gathers their notes.
func finalMarks(ctx context.Context, films *mammogram.Films, images []shortlist, limit int) (*mammogram.Marks, error) {
	views, breasts := films.Partners()
	byImage, err := parallel.Map(ctx, len(images), func(_ context.Context, i int) ([]mammogram.Mark, error) {
		marks := slices.Clone(images[i].marks)
		if images[i].sites != nil {
			for k, score := range inContext(images, i, views[i], breasts[i], films.FilmAt(i).View == "CC") {
				marks[k].Score = score
			}
		}
		return highest(marks, limit), nil
	})
	if err != nil {
		return nil, err
	}
	marks, err := mammogram.NewMarks(films, byImage, limit)
	if err != nil {
		return nil, err
	}
	marks.Notes = noteInverted(films, func(i int) bool { return images[i].inverted })
	for _, image := range images {
		for _, note := range image.notes {
			if !slices.Contains(marks.Notes, note) {
				marks.Notes = append(marks.Notes, note)
			}
		}
	}
	return marks, nil
}

// highest sorts marks and keeps the first. Of two that outline much the same region,
// only the higher stays.
func highest(marks []mammogram.Mark, limit int) (kept []mammogram.Mark) {
	const sameRegion = 0.25
	slices.SortStableFunc(marks, func(a, b mammogram.Mark) int { return cmp.Compare(b.Score, a.Score) })
	var regions []mammogram.Region
	for _, mark := range marks {
		if len(kept) == limit {
			break
		}
		region := mammogram.Fill(mark.Outline)
		if !slices.ContainsFunc(regions, func(r mammogram.Region) bool { return r.Overlap(region) > sameRegion }) {
			mark.Outline = slices.Clone(mark.Outline)
			kept, regions = append(kept, mark), append(regions, region)
		}
	}
	return kept
}

func noteInverted(films *mammogram.Films, inverted func(i int) bool) []string {
	var names []string
	for i, name := range films.Names() {
		if inverted(i) {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil
	}
	const note = "These images have the air brighter than the breast, and were read inverted: %s."
	return []string{fmt.Sprintf(note, mammogram.Some(names))}
}
