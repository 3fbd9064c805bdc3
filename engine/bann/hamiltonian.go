package bann

import (
	"context"
	"math"
	"math/rand/v2"
)

// This file is Hamiltonian Monte Carlo, in the terms of Neal, "MCMC using
// Hamiltonian dynamics", Handbook of Markov Chain Monte Carlo (2011), chapter 5.

const (
	// trajectoryAcceptance is the acceptance probability that the stepsize is tuned to. It is above
	// the 0.65 that is optimal in theory (Neal, section 5.4.4), since one stepsize must serve while
	// the hyperparameters change the curvature.
	trajectoryAcceptance = 0.8

	// divergence is the rise in the Hamiltonian at which a trajectory is abandoned. A proposal
	// with that error would be accepted with probability exp(-200).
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

// trajectory is one iteration of Hamiltonian Monte Carlo (Neal, section 5.3.2): it draws the
// momentum, simulates the dynamics by the leapfrog method, and makes a Metropolis decision on
// the end point. It returns the acceptance probability.
func trajectory(
	ctx context.Context, h hamiltonian, random *rand.Rand, stepsize float64, leapfrogSteps int,
) (float64, error) {
	h.begin()
	// A fixed trajectory length can match the period of some direction, which then never
	// moves. So the stepsize is drawn from within 30% of its value (Neal, section 5.4.2).
	stepsize *= 0.7 + 0.6*random.Float64()
	initialEnergy := h.energy()

	// The momentum takes a half step at each end, and full steps between those of the position.
	momentumStep := stepsize / 2
	for range leapfrogSteps {
		h.leapfrog(momentumStep, stepsize)
		loss, err := h.evaluateProposal(ctx)
		if err != nil || !(loss < initialEnergy+divergence) {
			return 0, err
		}
		momentumStep = stepsize
	}
	h.leapfrog(stepsize/2, 0)

	probability, accepted := metropolis(random, initialEnergy-h.energy())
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

// tuningRate is the gain of the stochastic approximation that tunes a proposal: after each
// iteration, the log of its size moves by this rate times the acceptance probability less its
// target. The rate is large during the warm-up. It then falls as 1/iteration, so that the
// adaptation vanishes and the chain converges to the posterior.
func tuningRate(iteration, warmUp int) float64 {
	if iteration < warmUp {
		return 1.5 / math.Sqrt(float64(iteration)+2)
	}
	return 3 / float64(iteration)
}
