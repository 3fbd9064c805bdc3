package roc

// A Ratio compares a likelihood ratio at two operating points.
type Ratio struct {
	Measure       string  // "LR+" or "LR-"
	First, Second float64 // at each point
	Ratio         float64 // First over Second
	Low, High     float64 // its confidence interval
	P             float64 // two-sided, against a ratio of 1
}
