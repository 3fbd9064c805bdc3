// Package model is the contract that every built-in classifier meets, and the
// envelope of its file.
//
// A [Model] scores rows, names its features and classes, and marshals to one JSON
// object that starts with a [Header]. Each kind of model declares a [Format], which
// checks that header in the same way for all. Package classifiers lists the kinds, and
// package modelfile saves and loads any of them.
package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
)

// A Model is a trained classifier that can be saved. Every built-in classifier is one.
//
//cadxlab:type TrainedModel
type Model interface {
	Score(ctx context.Context, d *data.Dataset) (data.Scores, error)
	// Posterior returns each row's probability of each class.
	Posterior(ctx context.Context, d *data.Dataset) ([][]float64, error)
	// Names returns the features that it reads, in order.
	Names() []string
	// Classes returns the classes' names, the reference first.
	Classes() []string
	MarshalJSON() ([]byte, error)
}

// A Wrapper is a model that prepares rows for another classifier, as a selection
// and a pipeline do. Each prepared feature comes from the one of the same name.
type Wrapper interface {
	Model
	// Inner returns that classifier.
	Inner() data.Classifier
	// Prepared returns rows as that classifier gets them.
	Prepared(ctx context.Context, d *data.Dataset) (*data.Dataset, error)
}

// A Decoder reads a model from its JSON.
type Decoder func(text []byte) (Model, error)

// ErrNoProbabilities is what Posterior returns if a model's scores only rank.
var ErrNoProbabilities = errors.New("this classifier gives no probabilities; use Score")

// Of returns a classifier as a Model, or says why it cannot be saved.
func Of(c data.Classifier) (Model, error) {
	if m, ok := c.(Model); ok {
		return m, nil
	}
	return nil, errors.New("a classifier of your own holds code, which cannot be saved; only built-in ones can")
}

// Marshal returns the JSON of a classifier that is stored inside another model.
func Marshal(c data.Classifier) (json.RawMessage, error) {
	m, err := Of(c)
	if err != nil {
		return nil, err
	}
	return m.MarshalJSON()
}

// PosteriorOf is Posterior for a Wrapper.
func PosteriorOf(ctx context.Context, w Wrapper, d *data.Dataset) ([][]float64, error) {
	prepared, err := w.Prepared(ctx, d)
	if err != nil {
		return nil, err
	}
	if m, ok := w.Inner().(Model); ok {
		return m.Posterior(ctx, prepared)
	}
	return nil, ErrNoProbabilities
}

// ClassesOf returns a classifier's classes, or nil if it does not say.
func ClassesOf(c data.Classifier) []string {
	if m, ok := c.(Model); ok {
		return m.Classes()
	}
	return nil
}

// CheckParts reports stored inputs and labels that do not fit together.
func CheckParts(in data.Inputs, labels data.Labels) error {
	features := len(in.Names)
	switch {
	case features == 0 || len(in.Mean) != features || len(in.SD) != features:
		return errors.New("its lists of features differ in length")
	case slices.Min(in.SD) < 0:
		return errors.New("a feature's spread is not positive")
	case len(labels.Classes) < 2 || len(labels.Prior) != len(labels.Classes):
		return fmt.Errorf("it has %d classes and %d shares", len(labels.Classes), len(labels.Prior))
	}
	_, err := data.Shares(labels.Prior, len(labels.Classes))
	return err
}
