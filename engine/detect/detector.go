package detect

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/model"
	"github.com/cadxlab/cadxlab/engine/modelfile"
)

// A Detector is the settings of the first stage, and a classifier for its
// candidates. As a Classifier itself, it scores the rows of their Dataset.
//
//cadxlab:type Detector
type Detector struct {
	stored     stored
	classifier data.Classifier
}

// A change to any feature's definition needs a new version.
func format() model.Format {
	return model.Format{Name: "cadxlab detector", Version: 2, Noun: "detector"}
}

// stored is a detector's file.
type stored struct {
	model.Header
	Search   search          `json:"search"`
	Features []string        `json:"features"`
	Counts   Counts          `json:"training"`
	Seen     mammogram.Seen  `json:"seen"`
	Model    json.RawMessage `json:"model,omitempty"`

	// Version 1 has one of these in place of Model.
	Network json.RawMessage `json:"network,omitempty"`
	Rules   json.RawMessage `json:"rules,omitempty"`
}

// Counts say what a detector was trained on.
type Counts struct {
	Images  int `json:"images"`
	Lesions int `json:"lesions"` // on those images
	True    int `json:"true"`    // candidates on them, and on any changed copies
	False   int `json:"false"`   // candidates
}

func (d *Detector) check() error {
	if d == nil || d.classifier == nil {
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

// Classifier returns the classifier of the candidates.
func (d *Detector) Classifier() (data.Classifier, error) {
	if err := d.check(); err != nil {
		return nil, err
	}
	return d.classifier, nil
}

// String says what the detector was trained on.
func (d *Detector) String() string {
	if d.check() != nil {
		return "empty detector"
	}
	n := d.Counts()
	return fmt.Sprintf("%s detector, trained on %d images with %d masses", d.Method(), n.Images, n.Lesions)
}

// Score scores the rows of the candidates' Dataset.
func (d *Detector) Score(ctx context.Context, rows *data.Dataset) (data.Scores, error) {
	if err := d.check(); err != nil {
		return data.Scores{}, err
	}
	return d.classifier.Score(ctx, rows)
}

// MarshalJSON returns the detector's file. It holds no image or name.
func (d *Detector) MarshalJSON() (text []byte, err error) {
	if err := d.check(); err != nil {
		return nil, err
	}
	s := d.stored
	if s.Version > 1 {
		if s.Model, err = model.Marshal(d.classifier); err != nil {
			return nil, err
		}
	}
	return json.Marshal(s)
}

// Save writes a detector as JSON, whole or not at all.
func Save(path string, d *Detector) error { return model.Write(path, d) }

// Load reads a detector that save wrote. It gives the very same marks.
//
//	save(tempFile("detector.json"), trainDetector(phantoms(6, 1)))
//	loadDetector(tempFile("detector.json"))
//
//cadxlab:verb loadDetector
func Load(ctx context.Context, path string) (*Detector, error) { return model.Read(ctx, path, decode) }

func decode(text []byte) (*Detector, error) {
	d := new(Detector)
	s := &d.stored
	err := format().Decode(text, s, func() (err error) {
		s.Search.linear = s.Version == 1
		if s.Search, err = s.Search.changed(0, 0); err != nil {
			return err
		}
		if d.classifier, err = modelfile.Decode(slices.Concat(s.Model, s.Network, s.Rules)); err != nil {
			return err
		}
		s.Model = nil
		return checkFeatures(s.Search, s.Features)
	})
	if err != nil {
		return nil, err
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
