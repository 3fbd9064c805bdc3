package bann

import (
	"context"
	"math"
	"math/rand/v2"
)

// This file is Hamiltonian Monte Carlo, in the terms of Neal, "MCMC using
// Hamiltonian dynamics", Handbook of Markov Chain Monte Carlo (2011), chapter 5.

const (
	// trajectoryAcceptance is the acceptance probability that the stepsize is tuned to.
	trajectoryAcceptance = 0.8
	// divergence is an error in the Hamiltonian from which no trajectory comes back.
	divergence = 200
)

// A hamiltonian system has a current state, and a proposal that it moves.
type hamiltonian interface {
	// begin draws the momentum, and puts the proposal at the current state.
	begin()
	// leapfrog updates the proposal's momentum for one length of time, by the latest
	// gradient, and then its position for another.
	leapfrog(momentumStep, positionStep float64)
	// evaluateProposal computes the loss and its gradient at the proposal.
	evaluateProposal(ctx context.Context) (loss float64, err error)
	// energy returns the Hamiltonian of the proposal: its potential plus its kinetic energy.
	energy() float64
	// accept makes the proposal the current state.
	accept()
}

// trajectory takes one iteration, and returns the probability that it had of acceptance.
func trajectory(
	ctx context.Context, h hamiltonian, random *rand.Rand, stepsize float64, leapfrogSteps int,
) (float64, error) {
	h.begin()
	stepsize *= 0.7 + 0.6*random.Float64() // a varying stepsize cannot resonate with any one direction
	before := h.energy()
	momentumStep := stepsize / 2
	for range leapfrogSteps {
		h.leapfrog(momentumStep, stepsize)
		if loss, err := h.evaluateProposal(ctx); err != nil || !(loss < before+divergence) {
			return 0, err
		}
		momentumStep = stepsize
	}
	h.leapfrog(stepsize/2, 0)
	probability, accepted := metropolis(random, before-h.energy())
	if accepted {
		h.accept()
	}
	return probability, nil
}

// metropolis decides on a proposal, given the log of its density over the current state's.
func metropolis(random *rand.Rand, logRatio float64) (probability float64, accepted bool) {
	if math.IsNaN(logRatio) {
		return 0, false
	}
	probability = math.Exp(min(logRatio, 0))
	return probability, random.Float64() < probability
}

// tuningRate is how far one iteration's acceptance moves the log of a stepsize.
func tuningRate(iteration, warmUp int) float64 {
	if iteration < warmUp {
		return 1.5 / math.Sqrt(float64(iteration)+2)
	}
	return 3 / float64(iteration)
}
