package stdlib_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
	"github.com/cadxlab/cadxlab/stdlib"
)

func ExampleNewSession() {
	session := stdlib.NewSession(stdlib.Settings{})
	cell := dsl.Cell{Name: "cell 1", Source: `mean([]int{1, 2, 6})`}
	result, err := session.Run(context.Background(), cell, new(dsltest.Recorder))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text)
	// Output: 3
}
