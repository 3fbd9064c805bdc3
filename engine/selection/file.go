package selection

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/model"
)

// Format is that of a selection's file.
var Format = model.Format{Name: "cadxlab-selection", Version: 1, Noun: "selection"}

// stored is a Result without its Scores, which name cases.
type stored struct {
	model.Header
	Features     []string        `json:"features"`
	AUC          *float64        `json:"auc,omitempty"`
	Apparent     float64         `json:"apparent"`
	Value        float64         `json:"value"`
	Wilks        float64         `json:"wilks"`
	Frequency    []Frequency     `json:"frequency,omitempty"`
	FoldFeatures [][]string      `json:"foldFeatures,omitempty"`
	History      []Step          `json:"history"`
	Subsets      int             `json:"subsets"`
	Method       string          `json:"method"`
	Criterion    string          `json:"criterion"`
	Validation   string          `json:"validation"`
	Classifier   string          `json:"classifier"`
	Model        json.RawMessage `json:"model"`
	Notes        []string        `json:"notes,omitempty"`
	Seen         *data.Seen      `json:"seen,omitempty"`
}

// MarshalJSON encodes everything but Scores. It refuses a classifier of the user's own.
func (r *Result) MarshalJSON() ([]byte, error) {
	if r.Inner() == nil {
		return nil, errEmpty
	}
	inner, err := model.Marshal(r.Classifier)
	if err != nil {
		return nil, err
	}
	s := stored{
		Header: Format.Header(), Features: r.Features, Apparent: r.Apparent, Value: r.Value, Wilks: r.Wilks,
		Frequency: r.Frequency, FoldFeatures: r.FoldFeatures, History: r.History, Subsets: r.Subsets,
		Method: r.Method, Criterion: r.Criterion, Validation: r.Validation, Classifier: r.ClassifierName, Model: inner,
		Notes: r.Notes, Seen: r.seen,
	}
	if !math.IsNaN(r.AUC) {
		s.AUC = &r.AUC
	}
	return json.Marshal(s)
}

// Decode reads what MarshalJSON wrote, with a decoder for the classifier inside it.
func Decode(text []byte, decode model.Decoder) (*Result, error) {
	var s stored
	if err := Format.Decode(text, &s, s.check); err != nil {
		return nil, err
	}
	inner, err := decode(s.Model)
	if err != nil {
		return nil, err
	}
	r := &Result{
		Features: s.Features, AUC: math.NaN(), Apparent: s.Apparent, Value: s.Value, Wilks: s.Wilks,
		Frequency: s.Frequency, FoldFeatures: s.FoldFeatures, History: s.History, Subsets: s.Subsets,
		Method: s.Method, Criterion: s.Criterion, Validation: s.Validation, ClassifierName: s.Classifier,
		Classifier: inner, Notes: s.Notes, seen: s.Seen,
	}
	r.Features = data.ChosenBy(r.seen, r.Features)
	for fold, features := range r.FoldFeatures {
		r.FoldFeatures[fold] = data.ChosenBy(r.seen, features)
	}
	if s.AUC != nil {
		r.AUC = *s.AUC
	}
	return r, nil
}

func (s *stored) check() error {
	if len(s.Features) == 0 || s.Model == nil {
		return errors.New("it has no features or no classifier")
	}
	return nil
}

// Names returns the chosen features.
func (r *Result) Names() []string {
	if r == nil {
		return nil
	}
	return slices.Clone(r.Features)
}

// Classes returns the classes' names, the reference first.
func (r *Result) Classes() []string { return model.ClassesOf(r.Inner()) }

// Posterior returns each row's probability of each class.
func (r *Result) Posterior(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	return model.PosteriorOf(ctx, r, d)
}

// Inner returns the classifier that was trained on the chosen features.
func (r *Result) Inner() data.Classifier {
	if r == nil {
		return nil
	}
	return r.Classifier
}

// Prepared returns rows with just the chosen features.
func (r *Result) Prepared(_ context.Context, d *data.Dataset) (*data.Dataset, error) {
	if r.Inner() == nil {
		return nil, errEmpty
	}
	return d.Narrow(r.Features)
}
