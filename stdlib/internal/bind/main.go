// Command bind writes the verbs' bindings, their help and the reference manual
// from the cadxlab directives in doc comments. It runs in the stdlib folder.
package main

import (
	"log"

	"github.com/cadxlab/cadxlab/internal/atomicfile"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("bind: ")
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	tree, err := scan("..", "engine", "stdlib")
	if err != nil {
		return err
	}
	entries := tree.document()
	code, err := tree.bindings(entries)
	if err != nil {
		return err
	}
	if err := atomicfile.WriteBytes("bindings_gen.go", code); err != nil {
		return err
	}
	return atomicfile.WriteBytes("../docs/reference.md", reference(entries))
}
