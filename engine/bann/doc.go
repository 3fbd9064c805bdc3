// Package bann trains Bayesian neural networks, whose outputs estimate the class
// probabilities of the ideal observer.
//
// [Train] takes a dataset of two or more classes and returns a [Network], which scores
// new rows. The features need no scaling, and there is no setting to tune.
//
// # The model
//
// The log-odds are the sum of two parts. Direct connections run to the output from each
// feature and from its square. One hidden layer adds what those cannot express.
//
// Each weight has a normal prior about 0. Weights of one kind, such as those from the
// hidden units to the output, share a scale. Weights that read one feature also share
// that feature's relevance, as in automatic relevance determination. Scales and
// relevances are hyperparameters, which are learnt with the weights. So a part of the
// network or a feature that the data do not need shrinks away.
//
// # Sampling, the default method
//
// Four Markov chains draw weights from the posterior, and a score is the mean of the
// draws' probabilities. The chains run until split R-hat shows that they agree. The
// terms are those of Neal, "MCMC using Hamiltonian dynamics", chapter 5 of the Handbook
// of Markov Chain Monte Carlo (2011).
//
//	prior.go, terms.go           the prior, and what the network reads of a feature
//	hamiltonian.go               leapfrog trajectories and the Metropolis decision
//	gibbschain.go                the usual chain: Hamiltonian Monte Carlo on the weights
//	hyperparameters.go           its Gibbs updates of the hyperparameters
//	widechain.go, wideprior.go   the chain for many features, in non-centred form
//	sampler.go, diagnostics.go   the length of the run, R-hat and effective sample size
//
// The constants of the prior were chosen by held-out log loss, on the problems that
// docs/networks.md lists. Changing one changes the posterior. The constants of the chains
// (stepsizes, masses, warm-up) change only how quickly a chain reaches that posterior.
//
// # The evidence method
//
// Method "evidence" is the network of Kupinski, Edwards, Giger and Metz. It finds one most
// probable set of weights, and three weight decays that maximise the evidence (MacKay,
// 1992). It is faster than sampling, but it overtrains on few rows and gives no intervals.
package bann
