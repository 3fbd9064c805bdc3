package phantom_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/phantom"
)

func Example() {
	films, err := phantom.New(context.Background(), 2, 1, phantom.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, film := range films.List() {
		fmt.Println(film.Name, film.Width, film.Height, film.View)
	}
	// Output:
	// phantom1-001L 400 512 MLO
	// phantom1-001R 400 512 MLO
}
