package view_test

import (
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/stdlib/view"
)

func Example() {
	table := view.Table{Header: []string{"site", "AUC", "95% interval"}}
	table.Add(view.Label("North"), view.Value(0.91237), view.Range(0.85, 0.9512))
	table.Add(view.Label("West"), view.Value(0.8), view.Range(0.70444, 0.87))
	display, err := view.Page{view.Heading("By site"), table, view.Note("Rows are independent.")}.Display()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(display.Text)
	// Output:
	// By site
	// site      AUC  95% interval
	// North  0.9124  0.8500 to 0.9512
	// West   0.8000  0.7044 to 0.8700
	// Rows are independent.
}
