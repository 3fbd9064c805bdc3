// Package engine is the root of cadxlab's methods, which are an ordinary Go library.
//
// A study passes three types from package to package. A table is read into a data.Dataset, a
// trainer makes a data.Classifier from it, and that gives data.Scores, which the evaluations take.
// Scores know their cases and whether the classifier has seen them, so an evaluation can allow
// for several rows per case and can refuse leakage.
//
//	tables        column, frame, table, data, simulate
//	images        imagefile, mammogram, phantom, detect
//	classifiers   bann, classify, trees, npga, selection, pipeline
//	models        model, classifiers, modelfile, onnx, explain
//	evaluation    validate, roc, froc, mrmc, calibration, decision, subgroup
//	reporting     baseline, odds
//	planning      power, study
//
// Long work takes a context first, whatever can fail returns an error, and nothing prints.
// The zero value of an options struct gives the defaults. A seed fixes a result, on any number of cores.
package engine
