package npga

// A Point is a classifier's operating point. With three classes, Sensitivity is the
// accuracy in class 1 and Specificity that in class 0.
//
//cadxlab:type ParetoPoint
type Point struct {
	FPF         float64   `json:"fpf"`
	TPF         float64   `json:"tpf"`
	Sensitivity float64   `json:"sensitivity"`        // equals TPF
	Specificity float64   `json:"specificity"`        // equals 1 - FPF
	Accuracy    []float64 `json:"accuracy"`           // the fraction of each class that is classified correctly
	Complexity  float64   `json:"complexity"`         // 0 unless it was an objective
	Apparent    bool      `json:"apparent,omitempty"` // measured on the training rows
}

func newPoint(wrong []int32, counts []int, complexity float64) Point {
	accuracy := make([]float64, len(counts))
	for k, count := range counts {
		accuracy[k] = float64(count-int(wrong[k])) / float64(count)
	}
	return Point{
		FPF:         float64(wrong[0]) / float64(counts[0]),
		TPF:         accuracy[1],
		Sensitivity: accuracy[1],
		Specificity: accuracy[0],
		Accuracy:    accuracy, Complexity: complexity,
	}
}
