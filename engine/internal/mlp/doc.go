// Package mlp computes with networks of one hidden layer: their outputs, the cross-entropy
// loss, its gradient and its Gauss-Newton curvature. It works in float32 on the vector
// routines of package simd, and sums in float64.
//
// The terms for the layout of memory are those of package simd. A tile holds up to
// simd.Cases rows of data, and a line is one variable's values for those rows. A [Filler]
// writes features into a tile, and a [Batch] is a filled tile with its classes.
//
// A [Shape] is the architecture, and fixes the order of the weights. A [Loss] is the
// training objective on some batches, which a [Descent] minimises and a [Curvature]
// differentiates twice. [Predict] runs trained weights on new rows. For tables with many
// features, a [WideLoss] computes the same loss with a line for each row.
package mlp
