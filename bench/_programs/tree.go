package main

type node interface{ predict(row []float64) float64 }

type leaf float64

func (l leaf) predict([]float64) float64 { return float64(l) }

type split struct {
	feature   int
	threshold float64
	low, high node
}

func (s *split) predict(row []float64) float64 {
	if row[s.feature] < s.threshold {
		return s.low.predict(row)
	}
	return s.high.predict(row)
}

func grow(depth, number int) node {
	if depth == 0 {
		return leaf(number % 5)
	}
	return &split{number % 4, float64(number%10) / 10, grow(depth-1, 2*number), grow(depth-1, 2*number+1)}
}

// tree sums a decision tree's predictions for 20,000 rows, through an interface.
func tree() float64 {
	root := grow(10, 1)
	total := 0.0
	for i := range 20000 {
		total += root.predict([]float64{float64(i%7) / 7, float64(i%11) / 11, float64(i%13) / 13, float64(i%17) / 17})
	}
	return total
}
