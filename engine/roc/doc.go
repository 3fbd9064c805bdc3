// Package roc is receiver operating characteristic analysis: empirical and fitted curves,
// their confidence intervals, thresholds and comparisons.
//
// [New] takes the scores of two classes and returns a [Curve]. A higher score is more
// suspicious, and a tie counts one half. The curve keeps its own copy of the scores, with
// the case, source row and fold of each. Everything else starts from it:
//
//   - [Curve.Binormal] and [Curve.Proper] fit a smooth curve by maximum likelihood.
//   - [Curve.Partial], [Curve.Sensitivity] and [Curve.Specificity] read figures from it, and
//     [Curve.Bootstrap] and [Curve.PartialInterval] give them intervals.
//   - [Curve.Cutoff] chooses a threshold, and [Curve.At] applies one.
//   - [Compare] tests the difference between two curves. It knows from the rows whether they are paired.
//
// [Volume] is the same analysis for three classes, and a [Ranker] computes bare areas quickly.
//
// # How an interval is made
//
// The case is the unit of sampling. Each case has an influence on the area, which is the sum
// of its rows' centred placement values. The variance of those influences is DeLong's variance,
// or Obuchowski's where a case has several rows (variance.go). A paired difference has the
// differences of the influences, and a fitted curve has those of its likelihood.
//
// For cross-validated scores, that variance is inflated by the part that training adds
// (training.go). With folds by site, the area is a mean within sites (sites.go).
//
// The limits are set on the logit scale (interval.go). With few cases, or an area near 1, the
// estimated variance is often too small. The interval then has a least width, and the p-value
// is no smaller than that of the rank-sum test (small.go). The simulations that check these
// rules are the validity workloads of the bench command.
package roc
