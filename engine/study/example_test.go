package study_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/study"
)

// The table has a row for each value and repeat. A real trial would simulate from t.Seed.
func Example() {
	trial := func(_ context.Context, t study.Trial) (frame.Row, error) {
		cases, err := t.Int("cases")
		return frame.Row{"pairs": cases * cases / 4}, err
	}
	plan := study.Plan{Grid: study.Grid{"cases": {10, 20}}, Repeats: 2, Trial: trial}
	results, err := study.Run(context.Background(), plan)
	if err != nil {
		log.Fatal(err)
	}
	pairs, err := results.Column("pairs")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(results.Names(), pairs)
	// Output: [cases repeat seed pairs] [25 25 100 100]
}
