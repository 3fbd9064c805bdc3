package froc_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/engine/mammogram"
)

func Example() {
	mass := []mammogram.Lesion{{X: 50, Y: 50, Radius: 10}}
	films := mammogram.Describe([]mammogram.Film{{Name: "a", Lesions: mass}, {Name: "b", Lesions: mass}})
	marks, err := mammogram.NewMarks(films, [][]mammogram.Mark{
		{{X: 52, Y: 48, Score: 0.9}},
		{{X: 10, Y: 10, Score: 0.7}, {X: 50, Y: 55, Score: 0.4}}, // a false mark outscores the hit
	}, 0)
	if err != nil {
		log.Fatal(err)
	}
	curve, err := froc.New(context.Background(), marks, froc.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("false marks per image:", curve.NLF)
	fmt.Println("sensitivity:", curve.LLF)
	// Output:
	// false marks per image: [0 0 0.5 0.5]
	// sensitivity: [0 0.5 0.5 1]
}
