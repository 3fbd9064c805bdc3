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
	// bundled one of the Method, which was trained on CBIS-DDSM's training set.
	Detector *Detector
	// Method is "band" (the default), the radial gradient index on rings of seven
	// sizes; "paper", the published pipeline; or "bilateral" subtraction.
	Method     string
	Threshold  float64 `zero:"honoured"` // on the first stage's score; by default 0.3, and 0.74 for "paper"
	MinAreaMM2 float64 `zero:"honoured"` // of a region above Threshold or, for "band", of a ring
	MaxMarks   int     // the most final marks per image; 5 by default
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
		return own, fmt.Errorf("the Detector was trained for the Method %q, not %q; leave Method out",
			own.Method, o.Method)
	}
	return own.changed(o.Threshold, o.MinAreaMM2)
}

const defaultMaxMarks = 5

// Detect marks the most suspicious places of each image, at most five unless
// MaxMarks says otherwise. A score also draws on the other view and the other breast,
// if they are among the films. It is for research, not for diagnosis.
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
	all := c.needsAll(d.stored.Features)
	names := c.featureNames(all)
	images, err := eachImage(ctx, films, "detecting", func(ctx context.Context, i int) (shortlist, error) {
		found, err := c.find(ctx, films, i, all)
		if err != nil {
			return shortlist{}, err
		}
		return newShortlist(ctx, d, names, found, limit)
	})
	if err != nil {
		return nil, err
	}
	return d.mark(ctx, films, images, limit)
}

// mark makes the final marks, and says which of the films the detector has seen.
func (d *Detector) mark(ctx context.Context, films *mammogram.Films, images []shortlist,
	limit int,
) (*mammogram.Marks, error) {
	marks, err := finalMarks(ctx, films, images, limit)
	if err != nil {
		return nil, err
	}
	fingerprints := make([]mammogram.Fingerprint, len(images))
	for i, image := range images {
		fingerprints[i] = image.fingerprint
	}
	if marks.Seen = d.stored.Seen.Among(films, fingerprints); !d.stored.Seen.Known() {
		marks.Notes = append(marks.Notes, "The detector's file is of version 1, which does not record its "+
			"training images. Make sure that these patients were not among them.")
	}
	return marks, nil
}

// Classify turns the candidates into final marks, at most five per image, with a detector or
// with any classifier that was trained on such candidates' Dataset.
//
//	fit, held := candidates(phantoms(8, 1)).Split(0.5, 1)
//	held.Classify(trainLDA(fit.Dataset().Select("band_index", "conspicuity")))
func (c *Candidates) Classify(ctx context.Context, classifier data.Classifier) (*mammogram.Marks, error) {
	d, isDetector := classifier.(*Detector)
	switch {
	case classifier == nil:
		return nil, errors.New("the classifier is nil; train one on the candidates' Dataset")
	case isDetector && d.check() != nil:
		return nil, d.check()
	case isDetector && d.stored.Search.linear != c.search.linear:
		return nil, errors.New("the detector is of another version than the candidates; " +
			"find them with Detection{Detector}, or use detect")
	}
	images, err := parallel.Map(ctx, len(c.results), func(ctx context.Context, i int) (shortlist, error) {
		return newShortlist(ctx, classifier, c.names, c.results[i], defaultMaxMarks)
	})
	if err != nil {
		return nil, err
	}
	if isDetector {
		return d.mark(ctx, c.films, images, defaultMaxMarks)
	}
	marks, err := finalMarks(ctx, c.films, images, defaultMaxMarks)
	if err == nil {
		marks.Seen, err = c.seenBy(ctx, classifier)
	}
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
	for k, patient := range rows.Parts().Case {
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
