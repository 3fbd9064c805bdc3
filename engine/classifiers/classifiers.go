// Package classifiers is the one list of the built-in classifiers: how each is trained by
// name, as selectFeatures and trainDetector do, and how its file is read.
//
// To add a classifier, give it the methods of [model.Model] and a line in the list.
package classifiers

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/model"
	"github.com/cadxlab/cadxlab/engine/npga"
	"github.com/cadxlab/cadxlab/engine/trees"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Settings are the few options that reach a classifier which is chosen by name.
type Settings struct {
	Hidden int // units of "ann", by default 2, or of "bann"
	Seed   int
	// Quick is for a search that trains thousands: "bann" uses the evidence method,
	// and "forest" and "boosting" have 50 trees.
	Quick bool
}

type trainer func(ctx context.Context, d *data.Dataset, s Settings) (model.Model, error)

// A kind is one entry in the list. One that is only ever loaded has no name.
type kind struct {
	name   string
	train  trainer
	format model.Format
	decode model.Decoder
}

func list() []kind {
	return []kind{
		{"lda", lda, classify.LinearFormat, decoder[classify.Linear]},
		{"logistic", logistic("none"), classify.LinearFormat, decoder[classify.Linear]},
		{"ridge", logistic("ridge"), classify.LinearFormat, decoder[classify.Linear]},
		{"lasso", logistic("lasso"), classify.LinearFormat, decoder[classify.Linear]},
		{"elastic", logistic("elastic"), classify.LinearFormat, decoder[classify.Linear]},
		{"forest", forest, trees.Format, decoder[trees.Ensemble]},
		{"boosting", boosting, trees.Format, decoder[trees.Ensemble]},
		{"ann", perceptron, classify.PerceptronFormat, decoder[classify.Perceptron]},
		{"bann", network, bann.Format, decoder[bann.Network]},
		{"rules", rules, npga.FrontFormat, decoder[npga.Front]},
		{"", nil, npga.MemberFormat, decoder[npga.Member]},
	}
}

// Names returns those of the classifiers that can be trained by name. The first is "lda".
func Names() (names []string) {
	for _, k := range list() {
		if k.name != "" {
			names = append(names, k.name)
		}
	}
	return names
}

// Trainer returns that of one of Names. What it trains is a [model.Model].
func Trainer(name string, s Settings) (data.Trainer, error) {
	name, err := suggest.Choose("Classifier", name, Names()...)
	if err != nil {
		return nil, err
	}
	train := list()[slices.Index(Names(), name)].train
	return func(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
		m, err := train(ctx, d, s)
		if err != nil {
			return nil, err
		}
		return m, nil
	}, nil
}

// Decoder returns that of a format, or nil if no classifier in the list has it.
func Decoder(format string) model.Decoder {
	for _, k := range list() {
		if k.format.Name == format {
			return k.decode
		}
	}
	return nil
}

func decoder[T any, P interface {
	*T
	model.Model
	json.Unmarshaler
}](text []byte) (model.Model, error) {
	return model.Unmarshal[T, P](text)
}

func lda(ctx context.Context, d *data.Dataset, _ Settings) (model.Model, error) {
	return classify.TrainLDA(ctx, d)
}

func logistic(penalty string) trainer {
	return func(ctx context.Context, d *data.Dataset, s Settings) (model.Model, error) {
		return classify.TrainLogistic(ctx, d, classify.Logistic{Penalty: penalty, Seed: s.Seed})
	}
}

func forest(ctx context.Context, d *data.Dataset, s Settings) (model.Model, error) {
	options := trees.Forest{Seed: s.Seed}
	if s.Quick {
		options.Trees = 50
	}
	return trees.TrainForest(ctx, d, options)
}

func boosting(ctx context.Context, d *data.Dataset, s Settings) (model.Model, error) {
	options := trees.Boosting{Seed: s.Seed}
	if s.Quick {
		options.Rounds = 50
	}
	return trees.TrainBoosting(ctx, d, options)
}

func perceptron(ctx context.Context, d *data.Dataset, s Settings) (model.Model, error) {
	return classify.TrainANN(ctx, d, classify.ANN{Hidden: cmp.Or(s.Hidden, 2), Seed: s.Seed})
}

func network(ctx context.Context, d *data.Dataset, s Settings) (model.Model, error) {
	options := bann.Options{Hidden: s.Hidden, Seed: s.Seed}
	if s.Quick {
		options.Method = bann.Evidence
		options.Hidden = cmp.Or(s.Hidden, 3)
	}
	return bann.Train(ctx, d, options)
}

func rules(ctx context.Context, d *data.Dataset, s Settings) (model.Model, error) {
	return npga.Train(ctx, d, npga.Rules{}, npga.Options{Seed: s.Seed})
}
