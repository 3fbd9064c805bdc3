package cell

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Fold reduces a name to its letters and digits in lower case, so that GroupBy, group_by and group.by are alike.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// IsPath reports whether a slot takes the name of a file or a folder.
func IsPath(slot Slot) bool {
	name := strings.ToLower(slot.Name)
	return strings.HasSuffix(name, "path") || name == "folder" ||
		slices.Contains([]string{"Images.Truth", "Study.Journal"}, slot.Doc.Name)
}

// NamesColumn reports whether a slot takes the name of a column that a table has.
func NamesColumn(slot Slot) bool {
	owner, member, _ := strings.Cut(slot.Doc.Name, ".")
	switch {
	case NamesNewColumn(slot) && slot.Doc.Name != "Frame.With" || member == "Named" || member == "Names":
		return false
	case slot.Doc.Name == "Table.Order":
		return slot.Key
	case member == slot.Name && owner == "RatingTable":
		return true
	case member == slot.Name: // a field
		return regexp.MustCompile(aboutColumns).MatchString(slot.Doc.Text) && slot.Doc.Name != "Join.Suffix"
	}
	return member != "" && slices.Contains(strings.Fields(columnParameters), slot.Name) || slot.Name == "columns"
}

const (
	// aboutColumns matches the help of an option that names columns.
	aboutColumns     = `(?i)\b(columns?|features)\b|^to describe|^its name in the second table`
	columnParameters = "name names column feature numbers key value by x y from to"
)

// NamesNewColumn reports whether a slot takes the name of a column that the call adds.
func NamesNewColumn(slot Slot) bool {
	return slices.Contains([]string{
		"Frame.With name", "Frame.Cut name", "Frame.Rename to", "Frame.Stack key", "Frame.Stack value",
	}, slot.Doc.Name+" "+slot.Name)
}
