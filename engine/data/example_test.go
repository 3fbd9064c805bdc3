package data_test

import (
	"fmt"

	"github.com/cadxlab/cadxlab/engine/data"
)

func Example() {
	lesions, _ := data.New(data.Parts{
		Names:    []string{"size"},
		Features: [][]float64{{4, 12, 7, 9, 15}},
		Truth:    []int{0, 1, 0, 0, 1},
		Case:     []string{"P1", "P1", "P2", "P3", "P4"},
	})
	fit, held, _ := lesions.Split(0.5, 1)
	fmt.Println(fit.Cases(), "patients to train on, and", held.Cases(), "to test on")

	perLesion, _ := lesions.Scores("size")
	perPatient, _ := perLesion.ByCase("max")
	fmt.Println(perPatient.Case, perPatient.Value, perPatient.Truth)
	// Output:
	// 2 patients to train on, and 2 to test on
	// [P1 P2 P3 P4] [12 7 9 15] [1 0 0 1]
}
