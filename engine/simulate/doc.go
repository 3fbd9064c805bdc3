// Package simulate draws data from known distributions, and gives their ideal observer.
//
// A [Model] says how the features are distributed in each class: [Binormal], [XOR], [Gaussians]
// or [Features]. [Sample] draws a dataset from it, and the same seed always gives the same rows.
//
// The ideal observer knows the true densities. It scores a row by its true class probability, so
// no classifier has a better ROC curve. [Ideal] returns it as an [Observer], against which a trained
// classifier can be measured. [Lattice] makes a grid of rows on which to compare the two.
//
// The observer's own ROC curve needs no sampling, since the distribution of its log likelihood ratio
// is known. That is normal for equal variances, and a scaled noncentral chi-squared for unequal ones.
// For XOR it is integrated numerically.
package simulate
