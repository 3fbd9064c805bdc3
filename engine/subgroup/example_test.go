package subgroup_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/subgroup"
)

func Example() {
	d, err := data.New(data.Parts{
		Names:    []string{"rating"},
		Features: [][]float64{{1, 3, 2, 5, 1, 2}},
		Truth:    []int{0, 0, 1, 1, 0, 0},
		Kept:     []data.Column{{Name: "site", Text: []string{"A", "A", "A", "A", "B", "B"}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	scores, err := d.Scores("rating")
	if err != nil {
		log.Fatal(err)
	}
	analysis, err := subgroup.New(context.Background(), scores, "site")
	if err != nil {
		log.Fatal(err)
	}
	for _, g := range analysis.Groups {
		fmt.Println(g.Value, g.AUC.Value, g.Remark)
	}
	// Output:
	// A 0.75 few cases
	// B NaN no positive cases
}
