package mammogram_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/mammogram"
)

func Example() {
	image, err := mammogram.NewImage(3, 0.1, []float64{0, 1, 2, 3, 4, 5})
	if err != nil {
		log.Fatal(err)
	}
	image.Lesions = []mammogram.Lesion{{X: 2, Y: 1, Radius: 1}}
	films, err := mammogram.FilmsOf(image)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("masses:", films.Masses())
	err = films.Rows(context.Background(), 0, func(row []float32) { fmt.Println(row) })
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// masses: 1
	// [0 1 2]
	// [3 4 5]
}
