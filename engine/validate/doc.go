// Package validate estimates how a trainer performs on cases that it has not seen.
//
// A trainer is a function from a dataset to a classifier. Every step that learns from the data,
// feature selection included, belongs inside it. [CrossValidate] calls it once per fold, and returns
// one score for each row, from the classifier that did not see that row's case. [PermutationTest]
// repeats all of that with shuffled labels, to test against chance.
//
// # Folds
//
// Cases, not rows, are assigned to folds, and the folds are stratified by class. With By, each value
// of a column, such as a site, is one fold. A classifier or a set of features that has seen a
// held-out case is refused.
//
// # Pooling
//
// The scores of all folds make one ROC curve, so they must be on one scale. A fold that holds out more
// positives trains on fewer, which lowers its scores and biases the pooled AUC down. Two things
// prevent that. Training sets are trimmed to the same number of rows in each class, where that
// loses few rows. Probabilities are also moved to the prevalence of the whole dataset.
//
// # Intervals
//
// The folds' classifiers share training cases, so their errors are correlated, and DeLong's variance
// is too small. The scores therefore carry a way to refit the classifier without two folds at a time.
// Package roc calls it when an interval is first needed, and adds the variance that it shows.
package validate
