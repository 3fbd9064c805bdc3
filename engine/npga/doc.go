// Package npga trains a classifier for sensitivity and specificity at once, with the niched
// Pareto genetic algorithm of Kupinski and Anastasio (IEEE TMI 18:675, 1999).
//
// Usual training minimises one loss, and then moves a threshold to trace an ROC curve. Here
// each operating point may have its own classifier. One classifier dominates another if it
// makes no more errors in any class, and fewer in some. [Train] searches a [Family] ([Linear],
// [Network], [Rules] or [Custom]) for those that no other dominates on the training rows.
// They form the Pareto [Front], and each is a [Member].
//
// The front's own area is optimistic, because the same rows chose its members. Report that
// of [Front.Test], which runs the same members on other rows and chooses none of them again.
//
// # The search
//
// Each parameter is a gene of 16 bits. A candidate's cost is its number of errors in each
// class, and optionally its complexity. Parents are chosen in tournaments, by how few
// candidates dominate them. A tie goes to the candidate with fewer near neighbours, which
// spreads the population along the front. That is Method "paper".
//
// The default method adds an archive of the non-dominated candidates, islands, operators
// for real-valued genes, and some starting points from a conventional fit. The rates of these
// additions are settings of the search, and not part of the model. docs/pareto.md compares
// the two methods.
package npga
