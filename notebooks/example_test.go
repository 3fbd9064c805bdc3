package notebooks_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/cadxlab/cadxlab/notebooks"
)

func Example() {
	paper, err := notebooks.Open("5-limited-data")
	if err != nil {
		log.Fatal(err)
	}
	title, _, _ := strings.Cut(paper.Cells[0].Source, "\n")
	fmt.Println(title)
	// Output: # Feature selection with few cases
}
