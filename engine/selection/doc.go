// Package selection chooses the features for a classifier, and estimates how well the whole
// procedure does on cases that took no part in the choice.
//
// [Select] has three layers.
//
//   - A search proposes subsets of the features: forward, stepwise, exhaustive or genetic.
//   - An evaluator gives each subset its merit, by default the AUC of a classifier in inner folds.
//   - Outer folds repeat the whole search and the training, and score the cases that they held out.
//
// The AUC that chose a subset is too high, even though it is cross-validated, because the search
// keeps the subsets that were lucky (Kupinski and Giger, Med Phys 26:2176, 1999). Only the outer
// folds give an honest estimate. That is the AUC of a [Result], which is also a classifier.
//
// A search evaluates thousands of subsets, so the usual classifiers are not trained in the usual
// way. The linear discriminant of any subset follows from sums over the rows, for all inner folds
// at once, through a Cholesky factor that grows by one feature at a time. Logistic regression
// takes a few Newton steps from there.
//
// For planning a study, [OptimalProbability] gives the probability that a sample of some size
// picks the truly best features, and [MeasureBias] simulates the bias of the choice.
package selection
