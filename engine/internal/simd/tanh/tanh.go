// Package tanh holds the approximation that plain Go and the generated routines share.
package tanh

// Up to Limit, tanh(x) is x P(x²) / Q(x²) within 5e-7: the minimax rational
// function, with these coefficients after a first one of 1.
const (
	Limit = 8
	P1    = 0.134437349
	P2    = 0.00357068852
	P3    = 2.18795384e-05
	P4    = 1.52089342e-08
	Q1    = 0.467770628
	Q2    = 0.0261609907
	Q3    = 0.00034097988
	Q4    = 8.51378202e-07
)
