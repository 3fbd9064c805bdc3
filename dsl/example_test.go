package dsl_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
)

// A session keeps the names of its cells. Its library gives them verbs, which need no import.
func Example() {
	session := dsl.NewSession(dsl.Library{
		Verbs: map[string]any{"twice": func(x float64) float64 { return 2 * x }},
	})
	for _, source := range []string{"x := 1.5", "twice(x)"} {
		result, err := session.Run(context.Background(), dsl.Cell{Source: source}, new(dsltest.Recorder))
		if err != nil {
			log.Fatal(err)
		}
		if result != nil {
			fmt.Println(result.Text)
		}
	}
	// Output: 3
}
