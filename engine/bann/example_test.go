package bann_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

// No straight line separates the classes of XOR, but the network learns them from 200 rows.
func Example() {
	ctx := context.Background()
	train, err := simulate.Sample(ctx, simulate.XOR{}, 200, 1)
	if err != nil {
		log.Fatal(err)
	}
	network, err := bann.Train(ctx, train, bann.Options{})
	if err != nil {
		log.Fatal(err)
	}
	test, err := simulate.Sample(ctx, simulate.XOR{}, 1000, 2)
	if err != nil {
		log.Fatal(err)
	}
	scores, err := network.Score(ctx, test)
	if err != nil {
		log.Fatal(err)
	}
	area, err := roc.Area(scores)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("AUC %.1f\n", area)
	// Output: AUC 0.9
}
