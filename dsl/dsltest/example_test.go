package dsltest_test

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
)

func Example() {
	session := dsl.NewSession(dsl.Library{})
	output, err := dsltest.Run(context.Background(), session, "cell 1", "6 * 7")
	fmt.Printf("%q %v\n", output, err)
	// Output: "42\n" <nil>
}
