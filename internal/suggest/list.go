package suggest

import (
	"fmt"
	"strings"
)

// Counted writes a number and a noun that agrees with it.
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Listed writes the first few of some items, as a cell would spell them.
func Listed[T string | int](items []T) string {
	const most = 6
	var words []string
	for _, item := range items[:min(len(items), most)] {
		words = append(words, fmt.Sprintf("%#v", item))
	}
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(words, ", "), len(items)-most)
	}
	return strings.Join(words, ", ")
}
