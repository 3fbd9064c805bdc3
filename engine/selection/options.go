package selection

import (
	"github.com/cadxlab/cadxlab/engine/data"
)

// Options say how features are selected.
//
//cadxlab:options Selection
type Options struct {
	// Method is "forward" (the default), "single", "stepwise", "ga", "exhaustive", or
	// "paper", which is the genetic search with the settings of Kupinski and Giger (1997).
	Method string
	// Classifier is "lda" (the default), or another built-in one: "logistic", "ann", "bann", "forest" and so on.
	Classifier string
	Hidden     int          // the number of hidden units of a network; by default 2 for a conventional one
	Trainer    data.Trainer // a classifier of your own, in place of Classifier

	// Count is how many features to choose. With 0 the search decides. A stepwise search may stop with fewer.
	Count int  `zero:"ok"`
	UpTo  bool // Count is only the maximum, and the search decides
	// Penalty is the AUC that a feature must add when the search decides; by default 0.001.
	Penalty float64 `zero:"honoured"`

	// Criterion is "auc" (the empirical AUC), "binormal" (the fitted AUC) or "wilks" (Wilks' lambda). The default
	// is Wilks' lambda for a stepwise search and for the paper's search with LDA, and otherwise the empirical AUC.
	Criterion string
	// Validation says where the AUC of a subset is measured: "folds" (the default),
	// "leave-one-out", or "training", on the rows that the classifier was fitted to.
	Validation string
	Folds      int // the number of inner folds; by default 5
	// Enter and Remove are the p-values of Wilks' lambda at which a feature enters and leaves; by default 0.05 and 0.1.
	Enter, Remove float64

	Population  int     // of a genetic search; by default 200, or 40 for a classifier other than LDA
	Generations int     // by default 100, or 25 for a classifier other than LDA; 700 for the paper's search
	Crossover   float64 `zero:"honoured"` // the probability that a pair of parents is crossed; by default 0.7
	// Mutation is the probability that a feature's bit flips. By default it is 1 over the number of
	// features, and 0.005 for the paper's search.
	Mutation float64 `zero:"honoured"`

	// MaxSubsets limits an exhaustive search; by default a million, or 20,000 for a classifier other than LDA.
	MaxSubsets int

	OuterFolds   int  // the number of folds for the estimate of AUC; by default 5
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
