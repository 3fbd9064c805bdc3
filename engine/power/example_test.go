package power_test

import (
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/power"
)

// How many cases show that an AUC of 0.8 is above 0.7? The study must reach a power of 0.8,
// and a study with one case fewer in each class must not.
func Example() {
	design := power.Design{AUC: 0.8, Null: 0.7}
	plan, err := power.SampleSize(design)
	if err != nil {
		log.Fatal(err)
	}
	design.Cases = plan.Cases - 2
	smaller, err := power.Of(design)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Power >= 0.8, smaller.Power >= 0.8)
	// Output: true false
}
