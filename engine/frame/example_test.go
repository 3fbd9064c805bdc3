package frame_test

import (
	"fmt"

	"github.com/cadxlab/cadxlab/engine/frame"
)

func Example() {
	wide, _ := frame.New(
		frame.Text("patient", []string{"P1", "P2"}),
		frame.Numbers("reader1", []float64{2, 5}),
		frame.Numbers("reader2", []float64{3, 5}),
	)
	long, _ := wide.Stack("reader", "rating", "reader*")
	byPatient, _ := long.GroupBy("patient")
	means, _ := byPatient.Mean("rating")
	ratings, _ := means.Column("rating")
	fmt.Println(long.Len(), ratings)
	// Output: 4 [2.5 5]
}
