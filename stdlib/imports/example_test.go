package imports_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
	"github.com/cadxlab/cadxlab/stdlib/imports"
)

// A session with Go's packages, and no verbs.
func Example() {
	session := dsl.NewSession(dsl.Library{Packages: imports.Packages(), Adapters: imports.Adapters()})
	const cell = `import "gonum.org/v1/gonum/floats"
		floats.Sum([]float64{1, 2, math.Sqrt(9)})`
	output, err := dsltest.Run(context.Background(), session, "cell 1", cell)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(output)
	// Output: 6
}
