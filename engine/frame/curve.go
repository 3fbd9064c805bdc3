package frame

// Curve is the ROC curve that a table holds.
type Curve struct {
	AUC, SE, Low, High float64
	FPF, TPF           []float64
}
