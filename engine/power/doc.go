// Package power plans studies of diagnostic accuracy. [Of] gives the power of a study of
// a given size, and [SampleSize] the size that reaches a given power.
//
// A [Design] describes one of four kinds of study, by which of its fields are set.
//
//   - One ROC curve, whose AUC must be shown to exceed a null value.
//   - Two ROC curves, on the same cases or on separate ones.
//   - Goals for sensitivity and specificity, which their lower confidence limits must exceed.
//   - A reader study, whose variance components come from a pilot study.
//
// Each design gives the power as a function of the numbers of negative and positive cases, and
// the sample size is found by searching that function. The power is that of the test which
// packages roc and mrmc will really run, so a plan can be larger than a textbook formula's.
package power
