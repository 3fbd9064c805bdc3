package document_test

import (
	"context"
	"log"
	"os"

	"github.com/cadxlab/cadxlab/notebooks/document"
	"github.com/cadxlab/cadxlab/stdlib"
)

func Example() {
	const script = `// %% tags=["parameters"]
cases := 100

// %%
caption(tabulate(Row{"cases": cases, "per class": cases / 2}), "The study's size.")`
	d, err := document.Parse("study.go", []byte(script))
	if err != nil {
		log.Fatal(err)
	}
	session := stdlib.NewSession(stdlib.Settings{})
	if err := d.SetParameters(session, []string{"cases=500"}); err != nil {
		log.Fatal(err)
	}
	if err := d.Run(context.Background(), session, document.Console{Stdout: os.Stdout}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Table 1. The study's size.
	// cases  per class
	//   500        250
}
