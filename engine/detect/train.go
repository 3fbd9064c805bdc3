package detect

import (
	"cmp"
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/npga"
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
	Classifier string  // "bann" (the default) or "rules", trained by npga
	Hidden     int     // the network's hidden units
	// Features are those to use or, with Selection, to choose from. By default
	// "band" uses its own 13, and the other methods choose among the paper's 40.
	Features []string
	// Selection is "none", "forward", "stepwise", "ga" or "single". The default is
	// "none" for "band" or if Features are given, and otherwise "forward".
	Selection string
	Count     int // of features to select; by default 5, or 8 for "rules"
	Seed      int
}

func (t Training) filled() (_ Training, c search, err error) {
	if c, err = newSearch(t.Method, t.Threshold, t.MinAreaMM2); err != nil {
		return t, c, err
	}
	if t.Classifier, err = suggest.Choose("Classifier", t.Classifier, "bann", "rules"); err != nil {
		return t, c, err
	}
	if t.Selection == "" && (t.Count != 0 || len(t.Features) == 0 && c.Method != methodBand) {
		t.Selection = "forward"
	}
	if t.Selection, err = suggest.Choose("Selection", t.Selection, "none", "forward", "stepwise", "ga", "single"); err != nil {
		return t, c, err
	}
	if t.Count < 0 || t.Count > 0 && t.Selection == "none" {
		return t, c, fmt.Errorf("the Count is %d, but must be positive, and needs a Selection", t.Count)
	}
	if len(t.Features) == 0 {
		t.Features = c.featureNames(t.Selection != "none")
	}
	t.Count = cmp.Or(t.Count, min(map[string]int{"bann": 5, "rules": 8}[t.Classifier], len(t.Features)))
	return t, c, checkFeatures(c, t.Features)
}

// Train finds the candidates on images with truth, and trains a classifier to tell
// the true ones from the false.
//
// By default a Bayesian network learns how much each of 13 features matters, from
// up to 60 false candidates for each true one. Method "paper" samples two for each,
// selects five of its 40 features, and trains ten hidden units by the evidence method.
//
//	fit, held := phantoms(8, 1).Split(0.5, 7)
//	detect(held, Detection{Detector: trainDetector(fit)})
//
//cadxlab:verb trainDetector
func Train(ctx context.Context, films *mammogram.Films, options Training) (*Detector, error) {
	options, c, err := options.filled()
	if err == nil {
		err = checkTrainable(films)
	}
	if err != nil {
		return nil, err
	}
	d := &Detector{stored: stored{Format: formatName, Version: formatVersion, Search: c}}
	found, err := c.findAll(ctx, films, c.needsAll(options.Features))
	if err != nil {
		return nil, err
	}
	d.stored.Seen = mammogram.SeenIn(films, found.fingerprints)
	rows, err := trainingRows(found, options, &d.stored.Counts)
	if err == nil {
		rows, err = chooseFeatures(ctx, rows, options)
	}
	if err != nil {
		return nil, err
	}
	d.stored.Features = rows.Names()
	switch {
	case options.Classifier == "rules":
		d.stored.Rules, err = npga.Train(ctx, rows, npga.Rules{}, npga.Options{Seed: options.Seed})
	case c.Method == methodBand:
		d.stored.Network, err = bann.Train(ctx, rows, bann.Options{Hidden: options.Hidden, Seed: options.Seed})
	default:
		d.stored.Network, err = bann.Train(ctx, rows, bann.Options{Hidden: options.Hidden, Method: bann.Evidence, Seed: options.Seed})
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

func checkTrainable(films *mammogram.Films) error {
	if err := mammogram.CheckFilms(films); err != nil {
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

func trainingRows(found *Candidates, options Training, counts *Counts) (*data.Dataset, error) {
	films, c := found.films, found.search
	examples, err := found.examples()
	if err != nil {
		return nil, err
	}
	*counts = Counts{Images: films.Len(), Lesions: films.Masses(), True: countTrue(examples)}
	falseForEach := 2
	if c.Method == methodBand {
		falseForEach = 60
	}
	examples = sampled(examples, falseForEach, options.Seed)
	counts.False = len(examples) - counts.True
	if counts.True == 0 || counts.False == 0 {
		return nil, fmt.Errorf("training needs true and false candidates, but the %d lesions gave %d true ones; use more images, or lower Threshold", counts.Lesions, counts.True)
	}
	return found.datasetOf(examples)
}

func chooseFeatures(ctx context.Context, rows *data.Dataset, options Training) (*data.Dataset, error) {
	rows, err := rows.Select(options.Features...)
	if err != nil || options.Selection == "none" {
		return rows, err
	}
	pick, err := selection.Select(ctx, rows, selection.Options{Method: options.Selection, Count: options.Count, SkipEstimate: true, Seed: options.Seed})
	if err != nil {
		return nil, fmt.Errorf("in selecting features among %d true candidates: %w", rows.Counts()[1], err)
	}
	return rows.Select(pick.Features...)
}
