// Package suggest finds the name that a user probably meant.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name closest to name, or "" if none is close.
func Nearest(name string, known []string) string {
	nearest, least := "", len(name)/3+2
	for _, k := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(k))
		if distance < least && distance < len(name) {
			nearest, least = k, distance
		}
	}
	return nearest
}

// Misspelt is Nearest for the names in a program, which are many and short, so that some name is
// always near. It allows another letter case, two letters swapped, or about one wrong letter in four.
func Misspelt(name string, known []string) string {
	name = strings.ToLower(name)
	nearest, least := "", (len(name)+1)/4+1
	for _, k := range known {
		candidate := strings.ToLower(k)
		distance := levenshtein.ComputeDistance(name, candidate)
		if distance == 2 && slices.Equal(sortedLetters(name), sortedLetters(candidate)) {
			distance = 1
		}
		if distance < least {
			nearest, least = k, distance
		}
	}
	return nearest
}

func sortedLetters(word string) []rune { return slices.Sorted(slices.Values([]rune(word))) }

// Unknown reports that name is not a known thing of its kind, such as "column"
// or "Method", and offers the nearest spelling or else the choices.
func Unknown(kind, name string, known []string) error {
	const listed = 12
	nearest := Nearest(name, known)
	switch {
	case nearest != "":
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, name, nearest)
	case len(known) == 0:
		return fmt.Errorf("unknown %s %q; there are none", kind, name)
	case len(known) > listed:
		first := strings.Join(known[:listed], ", ")
		return fmt.Errorf("unknown %s %q; choose from %s and %d more", kind, name, first, len(known)-listed)
	}
	return fmt.Errorf("unknown %s %q; choose from %s", kind, name, strings.Join(known, ", "))
}

// Choose returns the choice that an option names, in any letter case. The first
// choice is the default, which an empty option selects.
func Choose(kind, option string, choices ...string) (string, error) {
	if option == "" {
		return choices[0], nil
	}
	for _, choice := range choices {
		if strings.EqualFold(option, choice) {
			return choice, nil
		}
	}
	return "", Unknown(kind, option, choices)
}
