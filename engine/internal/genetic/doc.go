// Package genetic is the genetic algorithm behind Pareto training and feature selection.
//
// A chromosome is a list of genes, each a binary number whose layout a [Code] gives.
// A [Search] holds the operators (creation, selection, variation and evaluation) and runs
// the generations. Its caller supplies them, so one loop serves any kind of cost.
//
// For several objectives, a [Ranking] counts the members that dominate each, and [Niches]
// holds the tournaments of the niched Pareto algorithm, with fitness sharing.
//
// Each block of members has its own random stream, so that results depend on the
// seed but not on the number of workers.
package genetic
