package main

import (
	"math"
	"math/rand"
)

// sampler returns the posterior mean of a logistic slope, from 5,000 Metropolis steps on 40 cases.
func sampler() float64 {
	var x, y []float64
	for i := range 40 {
		x = append(x, float64(i)/10-2)
		y = append(y, float64(i*7%40+i)/40/2)
	}
	logPosterior := func(a, b float64) float64 {
		sum := -(a*a + b*b) / 200
		for i := range x {
			logit := a + b*x[i]
			sum += y[i]*logit - math.Log(1+math.Exp(logit))
		}
		return sum
	}
	a, b := 0.0, 0.0
	current, total := logPosterior(a, b), 0.0
	for range 5000 {
		nextA, nextB := a+0.5*rand.NormFloat64(), b+0.5*rand.NormFloat64()
		if next := logPosterior(nextA, nextB); math.Log(rand.Float64()) < next-current {
			a, b = nextA, nextB
			current = next
		}
		total += b
	}
	return total / 5000
}
