package detect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/classifiers"
	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/selection"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Training holds the options of trainDetector.
//
//cadxlab:options Training
type Training struct {
	Method     string  // of the first stage: "band" (the default), "paper" or "bilateral"
	Threshold  float64 `zero:"honoured"` // as in Detection
	MinAreaMM2 float64 `zero:"honoured"` // as in Detection
	// Classifier is any that selectFeatures takes, such as "bann", "boosting" or "rules".
	// The default is "bann" or, for "band" with 200 masses or more, "ann".
	Classifier string
	Trainer    data.Trainer // in place of Classifier, such as a pipeline
	Hidden     int          // a network's hidden units; by default 8 to 16
	// Features are those to use or, with Selection, to choose from. By default "band" uses
	// 13 or, with 200 masses or more, all its own. The other methods choose among the paper's 40.
	Features []string
	// Selection is "none", "forward", "stepwise", "ga" or "single". The default is
	// "none" for "band" or if Features or a Trainer are given, and otherwise "forward".
	Selection string
	Count     int `zero:"ok"` // of features to select; by default 5, or 8 for "rules"
	// Augment trains on this many more copies of each image too, each at another size
	// and processed as another unit might process it.
	Augment int `zero:"ok"`
	Seed    int
}

// manyMasses are enough to learn from all the band method's features.
const manyMasses = 200

func (t Training) filled(masses int) (_ Training, c search, err error) {
	const mostCopies = 20
	if c, err = newSearch(t.Method, t.Threshold, t.MinAreaMM2); err != nil {
		return t, c, err
	}
	if t.Trainer != nil && (t.Classifier != "" || t.Hidden != 0) {
		return t, c, errors.New("a Trainer makes its own classifier; leave out Classifier and Hidden")
	}
	if t.Augment < 0 || t.Augment > mostCopies {
		return t, c, fmt.Errorf("Augment is %d, but must be from 0 to %d", t.Augment, mostCopies)
	}
	rich := c.Method == methodBand && masses >= manyMasses
	if t.Classifier == "" && rich {
		t.Classifier = "ann"
	}
	t.Classifier, err = suggest.Choose("Classifier", cmp.Or(t.Classifier, "bann"), classifiers.Names()...)
	if err != nil {
		return t, c, err
	}
	if t.Selection == "" && (t.Count != 0 || len(t.Features) == 0 && c.Method != methodBand && t.Trainer == nil) {
		t.Selection = "forward"
	}
	t.Selection, err = suggest.Choose("Selection", t.Selection, "none", "forward", "stepwise", "ga", "single")
	if err != nil {
		return t, c, err
	}
	if t.Count < 0 || t.Count > 0 && t.Selection == "none" {
		return t, c, fmt.Errorf("the Count is %d, but must be positive, and needs a Selection", t.Count)
	}
	switch {
	case len(t.Features) > 0:
	case t.Selection != "none" || c.Method != methodBand || t.Trainer != nil:
		t.Features = c.featureNames(true)
	case rich && t.Classifier != "bann" && t.Classifier != "rules":
		t.Features = c.featureNames(false)
	default:
		t.Features = bandFeatures()
	}
	usualCount := 5
	if t.Classifier == "rules" {
		usualCount = 8
	}
	t.Count = cmp.Or(t.Count, min(usualCount, len(t.Features)))
	return t, c, checkFeatures(c, t.Features)
}

// Train finds the candidates on images with truth, and trains a classifier to tell
// the true ones from the false. The detector remembers its images and patients.
//
// By default a Bayesian network learns from 13 features or, with 200 masses or more, a
// network with weight decay learns from over a hundred. Method "paper" samples two false
// candidates for each true one, selects five of its 40 features, and trains ten hidden
// units by the evidence method.
//
//	fit, held := phantoms(8, 1).Split(0.5, 7)
//	detect(held, Detection{Detector: trainDetector(fit)})
//
//cadxlab:verb trainDetector
func Train(ctx context.Context, films *mammogram.Films, options Training) (*Detector, error) {
	if err := checkTrainable(films); err != nil {
		return nil, err
	}
	options, c, err := options.filled(films.Masses())
	if err != nil {
		return nil, err
	}
	d := &Detector{stored: stored{Header: format().Header(), Search: c}}
	rows, err := d.trainingRows(ctx, films, options)
	if err == nil {
		rows, err = chooseFeatures(ctx, rows, options)
	}
	if err != nil {
		return nil, err
	}
	d.stored.Features = rows.Names()
	if d.classifier, err = options.train(ctx, rows, c); err != nil {
		return nil, err
	}
	return d, d.check()
}

func (t Training) train(ctx context.Context, rows *data.Dataset, c search) (data.Classifier, error) {
	switch {
	case t.Trainer != nil:
		return t.Trainer(ctx, rows)
	case t.Classifier == "bann" && c.Method != methodBand:
		return bann.Train(ctx, rows, bann.Options{Hidden: t.Hidden, Method: bann.Evidence, Seed: t.Seed})
	case t.Classifier == "ann":
		const hidden, steps = 8, 2000
		// The decay grows more slowly than the data. In cross-validation, factors of 1 to 2 did equally well.
		decay := 1.1 * math.Sqrt(float64(rows.Counts()[1]))
		options := classify.ANN{Hidden: cmp.Or(t.Hidden, hidden), Decay: decay, Iterations: steps, Seed: t.Seed}
		return classify.TrainANN(ctx, rows, options)
	}
	trainer, err := classifiers.Trainer(t.Classifier, classifiers.Settings{Hidden: t.Hidden, Seed: t.Seed})
	if err != nil {
		return nil, err
	}
	return trainer(ctx, rows)
}

func checkTrainable(films *mammogram.Films) error {
	if err := films.Check(); err != nil {
		return err
	}
	if !films.HasTruth() {
		return errNoTruth
	}
	if films.Masses() == 0 {
		return fmt.Errorf("none of the %d images has a mass; use images with some", films.Len())
	}
	return nil
}

// trainingRows also records what the detector is trained on.
func (d *Detector) trainingRows(ctx context.Context, films *mammogram.Films, options Training) (*data.Dataset, error) {
	c := d.stored.Search
	found, err := c.findAll(ctx, films, c.needsAll(options.Features))
	if err != nil {
		return nil, err
	}
	fingerprints := make([]mammogram.Fingerprint, films.Len())
	for i, r := range found.results {
		fingerprints[i] = r.fingerprint
	}
	d.stored.Seen = mammogram.SeenIn(films, fingerprints)
	examples, err := found.examples()
	for number := 1; number <= options.Augment && err == nil; number++ {
		c.display = display{number, options.Seed}
		var changed *Candidates
		if changed, err = c.findAll(ctx, films, c.needsAll(options.Features)); err == nil {
			more, _ := changed.examples() // the same films have just passed its checks
			examples = slices.Concat(examples, more)
		}
	}
	if err != nil {
		return nil, err
	}
	counts := Counts{Images: films.Len(), Lesions: films.Masses(), True: countTrue(examples)}
	falseForEach := 2
	if c.Method == methodBand {
		falseForEach = 60 // as a rule, that is all of them
	}
	examples = sampled(examples, falseForEach, options.Seed)
	if counts.False = len(examples) - counts.True; counts.True == 0 || counts.False == 0 {
		return nil, fmt.Errorf("training needs true and false candidates, but the %d lesions gave %d true ones; "+
			"use more images, or lower Threshold", counts.Lesions, counts.True)
	}
	d.stored.Counts = counts
	return found.datasetOf(examples)
}

func chooseFeatures(ctx context.Context, rows *data.Dataset, options Training) (*data.Dataset, error) {
	rows, err := rows.Select(options.Features...)
	if err != nil || options.Selection == "none" {
		return rows, err
	}
	how := selection.Options{Method: options.Selection, Count: options.Count, SkipEstimate: true, Seed: options.Seed}
	pick, err := selection.Select(ctx, rows, how)
	if err != nil {
		return nil, fmt.Errorf("in selecting features among %d true candidates: %w", rows.Counts()[1], err)
	}
	return rows.Select(pick.Features...)
}
