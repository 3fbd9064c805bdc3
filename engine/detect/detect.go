package detect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Options are those of detect, and of the first stage alone.
//
//cadxlab:options Detection
type Options struct {
	// Detector is one from trainDetector or loadDetector. By default it is the
	// bundled one of the Method, which has seen only phantoms.
	Detector *Detector
	// Method is "band" (the default), the radial gradient index on rings of six
	// sizes; "paper", the published pipeline; or "bilateral" subtraction.
	Method     string
	Threshold  float64 `zero:"honoured"` // on the first stage's score; by default 0.3, and 0.74 for "paper"
	MinAreaMM2 float64 `zero:"honoured"` // of a region above Threshold or, for "band", of a ring
	MaxMarks   int     // the most final marks an image; 5 by default
}

// search returns the first stage that the options ask for.
func (o Options) search() (search, error) {
	if o.Detector == nil {
		return newSearch(o.Method, o.Threshold, o.MinAreaMM2)
	}
	if err := o.Detector.check(); err != nil {
		return search{}, err
	}
	own := o.Detector.stored.Search
	if o.Method != "" && !strings.EqualFold(o.Method, own.Method) {
		return own, fmt.Errorf("the Detector was trained for the Method %q, not %q; leave Method out", own.Method, o.Method)
	}
	return own.changed(o.Threshold, o.MinAreaMM2)
}

const defaultMaxMarks = 5

// Detect marks the most suspicious places of each image, at most five unless
// MaxMarks says otherwise. It is for research, not for diagnosis.
//
//	marks := detect(phantoms(4, 1))
//	marks.Table()
//
//cadxlab:verb detect
func Detect(ctx context.Context, films *mammogram.Films, options Options) (*mammogram.Marks, error) {
	c, err := options.search()
	if err != nil {
		return nil, err
	}
	if options.MaxMarks < 0 {
		return nil, fmt.Errorf("MaxMarks is %d, but cannot be negative", options.MaxMarks)
	}
	d, limit := options.Detector, cmp.Or(options.MaxMarks, defaultMaxMarks)
	if d == nil {
		if d, err = bundled(c.Method); err != nil {
			return nil, err
		}
	}
	found, err := c.findAll(ctx, films, c.needsAll(d.stored.Features))
	if err != nil {
		return nil, err
	}
	marks, err := found.classify(ctx, d.stored.classifier(), limit)
	if err != nil {
		return nil, err
	}
	marks.Seen = d.stored.Seen.Among(films, found.fingerprints)
	return marks, nil
}

// classify scores every image's candidates, and keeps the highest.
func (c *Candidates) classify(ctx context.Context, classifier data.Classifier, limit int) (*mammogram.Marks, error) {
	notes := make([][]string, len(c.byImage))
	byImage, err := parallel.Map(ctx, len(c.byImage), func(ctx context.Context, i int) ([]mammogram.Mark, error) {
		scores, err := score(ctx, classifier, c.names, c.byImage[i])
		if err != nil {
			return nil, err
		}
		notes[i] = scores.Notes
		return highest(c.byImage[i], scores.Value, limit), nil
	})
	if err != nil {
		return nil, err
	}
	marks, err := mammogram.NewMarks(c.films, byImage, limit)
	if err != nil {
		return nil, err
	}
	marks.Notes = distinct(slices.Concat(notes...))
	return marks, nil
}

// distinct drops the repeats of each text.
func distinct(texts []string) (kept []string) {
	for _, text := range texts {
		if !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	return kept
}

func score(ctx context.Context, classifier data.Classifier, names []string, found []candidate) (data.Scores, error) {
	if len(found) == 0 {
		return data.Scores{}, nil
	}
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

// highest keeps one image's most suspicious candidates. Of two that outline much
// the same region, only the higher stays.
func highest(found []candidate, scores []float64, limit int) (marks []mammogram.Mark) {
	const sameRegion = 0.25
	ranked := make([]mammogram.Mark, len(found))
	for k := range ranked {
		ranked[k] = found[k].Mark
		ranked[k].Score = scores[k]
	}
	slices.SortStableFunc(ranked, func(a, b mammogram.Mark) int { return cmp.Compare(b.Score, a.Score) })
	var regions []mammogram.Region
	for _, mark := range ranked {
		if len(marks) == limit {
			break
		}
		region := mammogram.Fill(mark.Outline)
		if !slices.ContainsFunc(regions, func(r mammogram.Region) bool { return r.Overlap(region) > sameRegion }) {
			mark.Outline = slices.Clone(mark.Outline)
			marks, regions = append(marks, mark), append(regions, region)
		}
	}
	return marks
}

// Classify turns the candidates into final marks, at most five per image, with any
// classifier that was trained on such candidates' Dataset.
//
//	fit, held := candidates(phantoms(8, 1)).Split(0.5, 1)
//	held.Classify(trainLDA(fit.Dataset().Select("band_index", "conspicuity")))
func (c *Candidates) Classify(ctx context.Context, classifier data.Classifier) (*mammogram.Marks, error) {
	if classifier == nil {
		return nil, errors.New("the classifier is nil; train one on the candidates' Dataset")
	}
	marks, err := c.classify(ctx, classifier, defaultMaxMarks)
	if err != nil {
		return nil, err
	}
	if d, ok := classifier.(*Detector); ok {
		marks.Seen = d.stored.Seen.Among(c.films, c.fingerprints)
		return marks, nil
	}
	marks.Seen, err = c.seenBy(ctx, classifier)
	return marks, err
}

// seenBy names the images of the patients whose rows of Dataset a classifier has seen.
func (c *Candidates) seenBy(ctx context.Context, classifier data.Classifier) (names []string, err error) {
	if !c.films.HasTruth() || c.Len() == 0 {
		return nil, nil
	}
	rows, err := c.Dataset()
	if err != nil {
		return nil, err
	}
	scores, err := classifier.Score(ctx, rows)
	if err != nil || scores.Seen == nil {
		return nil, err
	}
	unseen := map[string]bool{} // a patient without rows goes with the seen
	for k, patient := range data.PartsOf(rows).Case {
		unseen[patient] = !scores.Seen[k]
	}
	for _, film := range c.films.List() {
		if !unseen[film.Patient] {
			names = append(names, film.Name)
		}
	}
	return names, nil
}

func checkFeatures(c search, names []string) error {
	known := c.featureNames(true)
	for k, name := range names {
		if !slices.Contains(known, name) {
			return suggest.Unknown("feature", name, known)
		}
		if slices.Contains(names[:k], name) {
			return fmt.Errorf("the feature %q is named twice", name)
		}
	}
	return nil
}
