// Package classify holds the conventional classifiers: the linear discriminant, logistic
// regression with or without a penalty, and a neural network with one set of weights.
//
// Each trainer takes a dataset of two or more classes, standardises its features, and returns a
// classifier that gives class probabilities and matches new data by the features' names.
//
//   - [TrainLDA] assumes normal classes with one covariance matrix, and solves for the weights.
//   - [TrainLogistic] maximises the likelihood by Newton's method. With a Penalty it follows glmnet's
//     path of ridge, LASSO or elastic-net fits, and inner folds choose a point on it.
//   - [TrainANN] minimises the cross-entropy of one hidden layer by L-BFGS.
//
// The first two return a [Linear], whose coefficients can be read.
//
// # When the textbook fit fails
//
// A linear fit is the textbook one wherever that exists. If the cases are too few for a covariance
// matrix, it is shrunk toward the identity. If a plane separates the classes, a ridge penalty keeps
// the weights finite. A wild value, such as a typing mistake far from all the others, is set aside.
// Each of these leaves a note on the classifier and on its scores.
//
// For odds ratios with confidence intervals, use package odds.
package classify
