package detect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/mammogram"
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
	Threshold  float64 // on the first stage's score; by default 0.3, and 0.74 for "paper"
	MinAreaMM2 float64 // of a region above Threshold or, for "band", of a ring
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
	c, err := newSearch(cmp.Or(o.Method, own.Method), cmp.Or(o.Threshold, own.Threshold), cmp.Or(o.MinAreaMM2, own.MinAreaMM2))
	if err == nil && c.Method != own.Method {
		err = fmt.Errorf("the Detector was trained for the Method %q, not %q; leave Method out", own.Method, c.Method)
	}
	return c, err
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
	byImage, err := eachImage(ctx, films, "detecting", func(ctx context.Context, i int) ([]mammogram.Mark, error) {
		return d.mark(ctx, c, films, i, limit)
	})
	if err != nil {
		return nil, err
	}
	marks, err := mammogram.NewMarks(films, byImage, limit)
	if err != nil {
		return nil, err
	}
	if seen := d.seen(films); seen > 0 {
		marks.Notes = append(marks.Notes, fmt.Sprintf("The detector was trained on %d of these images, so its performance on them is too high; use crossDetect or Split.", seen))
	}
	return marks, nil
}

func (d *Detector) mark(ctx context.Context, c search, films *mammogram.Films, i, limit int) ([]mammogram.Mark, error) {
	all := c.needsAll(d.stored.Features)
	found, err := c.find(ctx, films, i, all)
	if err != nil {
		return nil, err
	}
	return rank(ctx, d.stored.classifier(), c.featureNames(all), found, limit)
}

// rank scores one image's candidates, and keeps the highest. Of two that outline
// much the same region, only the higher stays.
func rank(ctx context.Context, classifier data.Classifier, names []string, found []candidate, limit int) ([]mammogram.Mark, error) {
	const sameRegion = 0.25
	if len(found) == 0 {
		return nil, nil
	}
	rows, err := data.New(data.Parts{Names: slices.Clone(names), Features: columnsOf(found, len(names)), Truth: make([]int, len(found)), Classes: classNames()})
	if err != nil {
		return nil, err
	}
	scores, err := classifier.Score(ctx, rows)
	if err != nil {
		return nil, err
	}
	if len(scores.Value) != len(found) {
		return nil, fmt.Errorf("the classifier gave %d scores for %d candidates", len(scores.Value), len(found))
	}
	ranked := make([]mammogram.Mark, len(found))
	for k := range ranked {
		ranked[k] = found[k].Mark
		ranked[k].Score = scores.Value[k]
	}
	slices.SortStableFunc(ranked, func(a, b mammogram.Mark) int { return cmp.Compare(b.Score, a.Score) })
	var marks []mammogram.Mark
	var regions []mammogram.Region
	for _, mark := range ranked {
		if len(marks) == limit {
			break
		}
		region := mammogram.Fill(mark.Outline)
		if !slices.ContainsFunc(regions, func(r mammogram.Region) bool { return r.Overlap(region) > sameRegion }) {
			marks, regions = append(marks, mark), append(regions, region)
		}
	}
	return marks, nil
}

// Classify turns the candidates into final marks, at most five an image, with any
// classifier that was trained on such candidates' Dataset.
//
//	fit, held := candidates(phantoms(8, 1)).Split(0.5, 1)
//	held.Classify(trainLDA(fit.Dataset().Select("band_index", "conspicuity")))
func (c *Candidates) Classify(ctx context.Context, classifier data.Classifier) (*mammogram.Marks, error) {
	if classifier == nil {
		return nil, errors.New("the classifier is nil; train one on the candidates' Dataset")
	}
	byImage := make([][]mammogram.Mark, len(c.byImage))
	for i, found := range c.byImage {
		var err error
		if byImage[i], err = rank(ctx, classifier, c.names, found, defaultMaxMarks); err != nil {
			return nil, err
		}
	}
	return mammogram.NewMarks(c.films, byImage, defaultMaxMarks)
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
