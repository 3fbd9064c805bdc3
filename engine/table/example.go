package table

import (
	"context"
	_ "embed" // the examples
	"fmt"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

//go:embed examples/wdbc.csv
var wdbc string

const wdbcCredit = "Breast Cancer Wisconsin (Diagnostic), " +
	"by W. H. Wolberg, W. N. Street and O. L. Mangasarian (1995), " +
	"from the UCI Machine Learning Repository by way of scikit-learn."

// Example returns a bundled set of real data. There is one, "wdbc": 30 features of
// cell nuclei from 569 breast masses, of which the 212 malignant ones are class 1
// (Wolberg, Street and Mangasarian, 1995).
//
//	example("wdbc")
//
//cadxlab:verb example
func Example(ctx context.Context, name string) (*data.Dataset, error) {
	if _, err := suggest.Choose("example", name, "wdbc"); err != nil {
		return nil, err
	}
	sheet := &Sheet{
		Source: "example:wdbc", Notes: []string{wdbcCredit},
		path: "wdbc", text: wdbc, delimiter: ',', layout: Layout{HeaderRow: 1},
	}
	if err := sheet.parse(ctx, nil); err != nil {
		return nil, fmt.Errorf("the bundled example is damaged: %w", err)
	}
	columns, err := sheet.contents(ctx, "")
	if err != nil {
		return nil, err
	}
	return columns.dataset(ctx, Options{Truth: "diagnosis"})
}
