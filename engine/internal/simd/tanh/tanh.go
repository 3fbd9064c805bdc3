// Package tanh holds the approximation that plain Go and the generated routines share.
package tanh

// Up to Limit, tanh(x) is x P(x²) / Q(x²) within 5e-7: the minimax rational
// function, with these coefficients after a first one of 1.
const (
	Limit          = 8
	P1, P2, P3, P4 = 0.134437349, 0.00357068852, 2.18795384e-05, 1.52089342e-08
	Q1, Q2, Q3, Q4 = 0.467770628, 0.0261609907, 0.00034097988, 8.51378202e-07
)
