package column

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/internal/spelling"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Names returns the columns' names.
func Names(columns []Column) []string {
	names := make([]string, len(columns))
	for j := range columns {
		names[j] = columns[j].Name
	}
	return names
}

// Find returns a label's position: an exact match, or else the only other spelling
// of it, as in another letter case. The error calls the label a kind.
func Find(kind, label string, known []string) (int, error) {
	return only(kind, label, known, alike(label, known, spelling.Fold))
}

// FindName is Find for a column's name, which also matches whatever stands between its words.
func FindName(kind, name string, known []string) (int, error) {
	return only(kind, name, known, Named(name, known))
}

// Named returns the positions of the known names that are the closest spelling of a name.
func Named(name string, known []string) []int {
	return alike(name, known, spelling.Fold, spelling.FoldName)
}

// NamedEach is Named for the columns of a whole table. Each gets its own position among the known names, or -1.
func NamedEach(names, known []string) []int {
	positions, taken := slices.Repeat([]int{-1}, len(names)), make([]bool, len(known))
	for _, fold := range []func(string) string{unchanged[string], spelling.Fold, spelling.FoldName} {
		if !slices.Contains(positions, -1) {
			break
		}
		wanted := make(map[string]int, len(names))
		for j, name := range slices.Backward(names) {
			if positions[j] < 0 {
				wanted[fold(name)] = j
			}
		}
		for position, name := range known {
			if taken[position] {
				continue
			}
			if j, found := wanted[fold(name)]; found && positions[j] < 0 {
				positions[j], taken[position] = position, true
			}
		}
	}
	return positions
}

func alike(name string, known []string, folds ...func(string) string) (found []int) {
	for j, other := range known {
		if other == name {
			found = append(found, j)
		}
	}
	for k := 0; k < len(folds) && found == nil; k++ {
		key := folds[k](name)
		for j, other := range known {
			if folds[k](other) == key {
				found = append(found, j)
			}
		}
	}
	return found
}

func only(kind, name string, known []string, found []int) (int, error) {
	switch {
	case len(found) == 0:
		return 0, suggest.Unknown(kind, name, known)
	case len(found) > 1 && known[found[0]] != name:
		first, second := known[found[0]], known[found[1]]
		return 0, fmt.Errorf("the %s %q could be %q or %q; spell it as one of them", kind, name, first, second)
	}
	return found[0], nil
}

// IsPattern reports whether a name has a wildcard and is not itself a known name.
func IsPattern(name string, known []string) bool {
	return strings.ContainsAny(name, "*?") && Named(name, known) == nil
}

// Match returns the position of a name, or those of all names that fit a pattern.
// There, * is any text and ? any one character; letter case does not count, and
// a space, "_", "-" and "." are alike. It is an error if nothing fits.
func Match(kind, name string, known []string) ([]int, error) {
	if !IsPattern(name, known) {
		j, err := FindName(kind, name, known)
		if err != nil {
			return nil, err
		}
		return []int{j}, nil
	}
	separators := strings.NewReplacer(" ", "_", "-", "_", ".", "_")
	plain := func(name string) string { return separators.Replace(strings.ToLower(spelling.Tidy(name))) }
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	pattern, err := regexp.Compile("^" + wildcards.Replace(regexp.QuoteMeta(plain(name))) + "$")
	if err != nil {
		return nil, err
	}
	var found []int
	for j, other := range known {
		if pattern.MatchString(plain(other)) {
			found = append(found, j)
		}
	}
	if found == nil {
		return nil, fmt.Errorf("no %s fits the pattern %q; the names are %s", kind, name, suggest.Listed(known))
	}
	return found, nil
}

// MatchAll is Match for several names, in their order. A pattern adds only what is not listed yet.
func MatchAll(kind string, names, known []string) (all []int, err error) {
	listed := make([]bool, len(known))
	for _, name := range names {
		found, err := Match(kind, name, known)
		if err != nil {
			return nil, err
		}
		if IsPattern(name, known) {
			found = slices.DeleteFunc(found, func(j int) bool { return listed[j] })
		}
		for _, j := range found {
			if listed[j] {
				return nil, fmt.Errorf("%s %q is named twice", kind, known[j])
			}
			listed[j] = true
		}
		all = append(all, found...)
	}
	return all, nil
}

// Unused returns name, or if that is taken, name with underscores added.
func Unused(name string, taken []string) string {
	for slices.Contains(taken, name) {
		name += "_"
	}
	return name
}
