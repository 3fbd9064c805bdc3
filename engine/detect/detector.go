package detect

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/npga"
	"github.com/cadxlab/cadxlab/internal/atomicfile"
	"github.com/cadxlab/cadxlab/internal/inputs"
)

// A Detector is the settings of the first stage, and a classifier for its
// candidates. As a Classifier itself, it scores the rows of their Dataset.
//
//cadxlab:type Detector
type Detector struct {
	stored stored
}

const (
	formatName    = "cadxlab detector"
	formatVersion = 1
)

// stored is a detector's file. A change to any feature's definition needs a new version.
type stored struct {
	Format   string         `json:"format"`
	Version  int            `json:"version"`
	Search   search         `json:"search"`
	Features []string       `json:"features"`
	Counts   Counts         `json:"training"`
	Seen     mammogram.Seen `json:"seen"`
	Network  *bann.Network  `json:"network,omitempty"`
	Rules    *npga.Front    `json:"rules,omitempty"`
}

// Counts say what a detector was trained on.
type Counts struct {
	Images  int `json:"images"`
	Lesions int `json:"lesions"` // on those images
	True    int `json:"true"`    // candidates on them
	False   int `json:"false"`   // candidates
}

func (s *stored) classifier() data.Classifier {
	if s.Rules != nil {
		return s.Rules
	}
	return s.Network
}

func (d *Detector) check() error {
	if d == nil || d.stored.Network == nil && d.stored.Rules == nil {
		return errors.New("the detector is empty; make one with trainDetector or loadDetector")
	}
	return nil
}

// Method returns that of the first stage.
func (d *Detector) Method() string { return d.stored.Search.Method }

// Features names the features that the classifier uses.
func (d *Detector) Features() []string { return slices.Clone(d.stored.Features) }

// Counts says what the detector was trained on.
func (d *Detector) Counts() Counts { return d.stored.Counts }

// Classifier returns the Bayesian network or the front of rules.
func (d *Detector) Classifier() (data.Classifier, error) { return d.stored.classifier(), d.check() }

// Score scores the rows of the candidates' Dataset.
func (d *Detector) Score(ctx context.Context, rows *data.Dataset) (data.Scores, error) {
	if err := d.check(); err != nil {
		return data.Scores{}, err
	}
	return d.stored.classifier().Score(ctx, rows)
}

// Save writes a detector as JSON, whole or not at all. It holds no image or name.
func Save(path string, d *Detector) error {
	if err := d.check(); err != nil {
		return err
	}
	text, err := json.Marshal(d.stored)
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, append(text, '\n'))
}

// Load reads a detector that save wrote. It gives the very same marks.
//
//	save(tempFile("detector.json"), trainDetector(phantoms(6, 1)))
//	loadDetector(tempFile("detector.json"))
//
//cadxlab:verb loadDetector
func Load(ctx context.Context, path string) (*Detector, error) {
	text, err := inputs.ReadText(ctx, path)
	if err != nil {
		return nil, err
	}
	d, err := decode(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return d, nil
}

func decode(text []byte) (*Detector, error) {
	var head struct {
		Format  string
		Version int
	}
	switch err := json.Unmarshal(text, &head); {
	case err != nil:
		return nil, fmt.Errorf("it is not a whole detector as save writes it: %w", err)
	case head.Format != formatName || head.Version < 1:
		return nil, errors.New("it is not a detector; save one from trainDetector")
	case head.Version > formatVersion:
		return nil, fmt.Errorf("its format is version %d, but this cadxlab reads up to version %d; use a newer cadxlab", head.Version, formatVersion)
	}
	d := new(Detector)
	err := json.Unmarshal(text, &d.stored)
	if err == nil {
		d.stored.Search, err = d.stored.Search.changed(0, 0)
	}
	if err == nil {
		err = errors.Join(d.check(), checkFeatures(d.stored.Search, d.stored.Features))
	}
	if err != nil {
		return nil, fmt.Errorf("the detector is damaged: %w", err)
	}
	return d, nil
}

//go:embed bundled/*.json
var bundledFiles embed.FS

func bundled(method string) (*Detector, error) {
	text, err := bundledFiles.ReadFile("bundled/" + method + ".json")
	if err != nil {
		return nil, fmt.Errorf("no detector is bundled for the Method %q; train one with trainDetector", method)
	}
	return decode(text)
}
