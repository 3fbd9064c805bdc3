package numeric_test

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/cadxlab/cadxlab/engine/numeric"
)

// A path is the architecture and then "vector" or "plain", such as "amd64/vector".
func ExamplePath() {
	architecture, kind, _ := strings.Cut(numeric.Path(), "/")
	fmt.Println(architecture == runtime.GOARCH)
	fmt.Println((kind == "plain") == (numeric.Instructions() == "plain Go"))
	// Output:
	// true
	// true
}
