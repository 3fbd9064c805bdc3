package detect_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/detect"
	"github.com/cadxlab/cadxlab/engine/phantom"
)

func Example() {
	ctx := context.Background()
	films, err := phantom.New(ctx, 1, 1, phantom.Options{Contrast: 2})
	if err != nil {
		log.Fatal(err)
	}
	marks, err := detect.Detect(ctx, films, detect.Options{MaxMarks: 1})
	if err != nil {
		log.Fatal(err)
	}
	mark, mass := marks.ByImage[0][0], films.List()[0].Lesions[0]
	fmt.Println("the mark is on the mass:", mass.Contains(mark.X, mark.Y))
	// Output: the mark is on the mass: true
}
