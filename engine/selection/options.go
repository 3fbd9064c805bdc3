// Package selection chooses the features for a classifier, and estimates how well
// the whole procedure does on cases that took no part in the choice.
package selection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/cadxlab/cadxlab/engine/classifiers"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	"github.com/cadxlab/cadxlab/engine/option"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Options say how features are selected.
//
//cadxlab:options Selection
type Options struct {
	// Method is "forward" (the default), "single", "stepwise", "ga", "exhaustive", or
	// "paper", the genetic search at the settings of Kupinski and Giger (1997).
	Method     string
	Classifier string       // "lda" (the default), or another built-in one, such as "logistic", "bann" or "forest"
	Hidden     int          // the hidden units of "ann", by default 2, or of "bann"
	Trainer    data.Trainer // a classifier of your own, in place of Classifier

	Count   int     `zero:"ok"` // how many features to choose; 0 lets the search decide. "stepwise" may stop short
	UpTo    bool    // Count is only the most, and the search decides
	Penalty float64 `zero:"honoured"` // when the search decides: the area that a feature must add; by default 0.001

	// Criterion is "auc", the empirical area; "binormal", the fitted one; or "wilks".
	// The default is "wilks" for "stepwise" and for "paper" with "lda", and otherwise "auc".
	Criterion string
	// Validation says where an area is measured: "folds" (the default),
	// "leave-one-out", or "training", on the rows that the classifier was fitted to.
	Validation    string
	Folds         int     // the inner folds; by default 5
	Enter, Remove float64 // the p-values of Wilks' lambda at which a feature enters and leaves; by default 0.05 and 0.1

	Population  int     // by default 200, or 40 if each subset needs a fit other than LDA
	Generations int     // likewise 100 or 25; 700 for "paper"
	Crossover   float64 `zero:"honoured"` // the chance that a pair of parents is crossed; by default 0.7
	Mutation    float64 `zero:"honoured"` // the chance that a feature's bit flips; by default one over the features, and 0.005 for "paper"

	MaxSubsets int // the largest "exhaustive" search; by default a million, or 20,000 if each subset needs a fit other than LDA

	OuterFolds   int  // the folds of the estimate; by default 5
	SkipEstimate bool // choose once, and leave AUC as NaN and Scores empty
	Seed         int
}

const (
	methodForward    = "forward"
	methodSingle     = "single"
	methodStepwise   = "stepwise"
	methodGA         = "ga"
	methodExhaustive = "exhaustive"
	methodPaper      = "paper"

	classifierLDA      = "lda"
	classifierLogistic = "logistic"
	classifierCustom   = "custom"

	criterionAUC      = "auc"
	criterionBinormal = "binormal"
	criterionWilks    = "wilks"

	validationFolds    = "folds"
	validationOneOut   = "leave-one-out"
	validationTraining = "training"

	maxCount = 1000 // bounds the matrices of a discriminant
)

// A plan is checked options with their defaults filled in.
type plan struct {
	Options
	searchTrainer data.Trainer
	least, most   int  // features
	ownArea       bool // "single" ranks by each feature's own values, with no classifier
}

// free reports whether the search decides how many features to choose.
func (p *plan) free() bool { return p.least < p.most }

// fits reports whether each subset needs a classifier trained, not just matrix algebra.
func (p *plan) fits() bool { return p.Classifier != classifierLDA && p.Criterion != criterionWilks }

func newPlan(o Options, d *data.Dataset) (*plan, error) {
	if err := data.CheckTrainable(d); err != nil {
		return nil, err
	}
	if classes := d.Classes(); len(classes) > 2 {
		return nil, fmt.Errorf("the criteria compare two classes, but the data has %d; load it with Positive", len(classes))
	}
	p, features := &plan{Options: o}, len(d.Names())
	if err := p.chooseNames(); err != nil {
		return nil, err
	}
	if err := p.checkNumbers(features, d.Cases()); err != nil {
		return nil, err
	}
	p.least, p.most = o.Count, cmp.Or(o.Count, min(features, max(d.Len()-2, 1), maxCount))
	if o.Count == 0 || o.UpTo || p.Method == methodStepwise {
		p.least = 1
	}
	population, generations, mutation, subsets := 200, 100, 1/float64(features), 1_000_000
	if p.fits() {
		population, generations, subsets = 40, 25, 20_000
	}
	if p.Method == methodPaper {
		generations, mutation = 700, 0.005
	}
	p.Crossover, p.Mutation = option.Or(o.Crossover, 0.7), option.Or(o.Mutation, min(mutation, 0.25))
	if err := genetic.CheckSettings(o.Population, o.Generations, p.Crossover, p.Mutation); err != nil {
		return nil, err
	}
	p.Population, p.Generations = cmp.Or(o.Population, population), cmp.Or(o.Generations, generations)
	p.MaxSubsets = cmp.Or(o.MaxSubsets, subsets)
	if p.Method == methodExhaustive {
		if size := p.subsets(features); size.Cmp(big.NewInt(int64(p.MaxSubsets))) > 0 {
			return nil, fmt.Errorf(`an exhaustive search of %d features has %s subsets, and the limit is %d; give a smaller Count, use Method "forward" or "ga", or raise MaxSubsets`,
				features, spell(size), p.MaxSubsets)
		}
	}
	return p, nil
}

func (p *plan) chooseNames() (err error) {
	choose := func(field string, option *string, choices ...string) {
		if err == nil {
			*option, err = suggest.Choose(field, *option, choices...)
		}
	}
	if p.Trainer != nil && p.Classifier != "" {
		return errors.New("Classifier and Trainer are both set; leave one out")
	}
	choose("Method", &p.Method, methodForward, methodSingle, methodStepwise, methodGA, methodExhaustive, methodPaper)
	choose("Classifier", &p.Classifier, classifiers.Names()...)
	p.ownArea = p.Method == methodSingle && p.Validation == "" && p.Folds == 0 && p.Trainer == nil
	if p.Trainer != nil {
		p.Classifier, p.searchTrainer = classifierCustom, p.Trainer
	} else {
		p.Trainer, p.searchTrainer = builtIn(p.Classifier, p.Hidden, p.Seed, false), builtIn(p.Classifier, p.Hidden, p.Seed, true)
	}
	if p.Method == methodStepwise || p.Method == methodPaper && p.Classifier == classifierLDA {
		p.Criterion = cmp.Or(p.Criterion, criterionWilks)
	}
	if p.Method == methodPaper && p.Folds == 0 {
		p.Validation = cmp.Or(p.Validation, validationTraining)
	}
	choose("Criterion", &p.Criterion, criterionAUC, criterionBinormal, criterionWilks)
	choose("Validation", &p.Validation, validationFolds, validationOneOut, validationTraining)
	if p.Criterion == criterionWilks {
		p.Validation = validationTraining
	}
	return err
}

func (p *plan) checkNumbers(features, cases int) error {
	p.Folds, p.OuterFolds = cmp.Or(p.Folds, min(5, cases)), cmp.Or(p.OuterFolds, min(5, cases))
	p.Enter, p.Penalty = cmp.Or(p.Enter, min(0.05, cmp.Or(math.Abs(p.Remove), 1))), option.Or(p.Penalty, 0.001)
	p.Remove = cmp.Or(p.Remove, min(2*p.Enter, 1))
	switch {
	case p.Count < 0 || p.Count > features:
		return fmt.Errorf("Count is %d, but must be between 1 and the number of features, %d, or 0 to let the search decide", p.Count, features)
	case p.Count > maxCount:
		return fmt.Errorf("Count is %d, but the limit is %d", p.Count, maxCount)
	case p.Hidden < 0:
		return fmt.Errorf("Hidden is %d, but must be at least 1", p.Hidden)
	case p.Folds < 2 || p.Folds > cases:
		return fmt.Errorf("Folds is %d, but must be between 2 and the number of cases, %d", p.Folds, cases)
	case p.OuterFolds < 2 || p.OuterFolds > cases:
		return fmt.Errorf("OuterFolds is %d, but must be between 2 and the number of cases, %d", p.OuterFolds, cases)
	case !(p.Penalty >= 0 && p.Penalty < 1):
		return fmt.Errorf("Penalty is %v, but is an area, between 0 and 1", p.Penalty)
	case !(p.Remove > 0 && p.Remove <= 1) && p.Enter > 0:
		return fmt.Errorf("Remove is %v, but is a p-value, between 0 and 1", p.Remove)
	case !(p.Enter > 0 && p.Enter <= p.Remove):
		return fmt.Errorf("Enter is %v, but is a p-value, above 0 and no larger than 1 or Remove", p.Enter)
	case p.MaxSubsets < 0:
		return fmt.Errorf("MaxSubsets is %d, but must be at least 1", p.MaxSubsets)
	}
	return nil
}

// subsets counts the subsets of an allowed size.
func (p *plan) subsets(features int) *big.Int {
	total, ways := new(big.Int), big.NewInt(1)
	for k := 1; k <= p.most; k++ {
		ways.Mul(ways, big.NewInt(int64(features-k+1))).Quo(ways, big.NewInt(int64(k)))
		if k >= p.least {
			total.Add(total, ways)
		}
	}
	return total
}

func spell(n *big.Int) string {
	if n.IsInt64() {
		return n.String()
	}
	return new(big.Float).SetInt(n).Text('g', 3)
}

// train checks that a trainer gives a classifier.
func train(ctx context.Context, trainer data.Trainer, d *data.Dataset) (data.Classifier, error) {
	c, err := trainer(ctx, d)
	if err == nil && c == nil {
		err = errors.New("Trainer returned nil; it must return a Classifier")
	}
	return c, err
}
