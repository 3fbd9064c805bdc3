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
	if err := d.CheckTrainable(); err != nil {
		return nil, err
	}
	if classes := d.Classes(); len(classes) > 2 {
		return nil, fmt.Errorf("the criteria compare two classes, but the data has %d; load it with Positive",
			len(classes))
	}
	p := &plan{Options: o}
	features := len(d.Names())
	if err := p.chooseNames(); err != nil {
		return nil, err
	}
	if err := p.checkNumbers(features, d.Cases()); err != nil {
		return nil, err
	}
	p.least = o.Count
	p.most = cmp.Or(o.Count, min(features, max(d.Len()-2, 1), maxCount))
	if o.Count == 0 || o.UpTo || p.Method == methodStepwise {
		p.least = 1
	}
	population, generations := 200, 100
	mutation := 1 / float64(features) // one flip per child, on average
	subsets := 1_000_000
	if p.fits() { // each subset then costs far more
		population, generations = 40, 25
		subsets = 20_000
	}
	if p.Method == methodPaper {
		generations, mutation = 700, 0.005 // as in the paper, like the crossover rate below
	}
	p.Crossover = option.Or(o.Crossover, 0.7)
	p.Mutation = option.Or(o.Mutation, min(mutation, 0.25))
	if err := genetic.CheckSettings(o.Population, o.Generations, p.Crossover, p.Mutation); err != nil {
		return nil, err
	}
	p.Population = cmp.Or(o.Population, population)
	p.Generations = cmp.Or(o.Generations, generations)
	p.MaxSubsets = cmp.Or(o.MaxSubsets, subsets)
	if p.Method == methodExhaustive {
		if size := p.subsets(features); size.Cmp(big.NewInt(int64(p.MaxSubsets))) > 0 {
			return nil, fmt.Errorf(`an exhaustive search of %d features has %s subsets, and the limit is %d; `+
				`give a smaller Count, use Method "forward" or "ga", or raise MaxSubsets`,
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
		p.Trainer = builtIn(p.Classifier, p.Hidden, p.Seed, false)
		p.searchTrainer = builtIn(p.Classifier, p.Hidden, p.Seed, true)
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
	p.Folds = cmp.Or(p.Folds, min(5, cases))
	p.OuterFolds = cmp.Or(p.OuterFolds, min(5, cases))
	p.Penalty = option.Or(p.Penalty, 0.001)
	// The default of each p-value respects the other, if that is given: Enter may not exceed Remove.
	p.Enter = cmp.Or(p.Enter, min(0.05, cmp.Or(math.Abs(p.Remove), 1)))
	p.Remove = cmp.Or(p.Remove, min(2*p.Enter, 1))
	switch {
	case p.Count < 0 || p.Count > features:
		return fmt.Errorf("Count is %d, but must be between 1 and the number of features, %d, "+
			"or 0 to let the search decide", p.Count, features)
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
	total := new(big.Int)
	ways := big.NewInt(1)
	for k := 1; k <= p.most; k++ {
		ways.Mul(ways, big.NewInt(int64(features-k+1))) // the binomial coefficient, from the one before
		ways.Quo(ways, big.NewInt(int64(k)))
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
