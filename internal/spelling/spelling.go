// Package spelling says when two spellings are one label, or one column's name.
package spelling

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// IsGap reports whether a character is a space or shows nothing.
func IsGap(r rune) bool { return r <= ' ' || r == '\u200b' || r == '\ufeff' || unicode.IsSpace(r) }

// Tidy drops spaces and single quotes around a cell, makes each run of spaces or
// control characters inside it one space, and composes accents.
func Tidy(cell string) string {
	for i := range len(cell) {
		b := cell[i]
		isExtraSpace := b == ' ' && (i == 0 || i == len(cell)-1 || cell[i-1] == ' ')
		if b >= utf8.RuneSelf || b < ' ' || isExtraSpace {
			cell = norm.NFC.String(strings.Join(strings.FieldsFunc(cell, IsGap), " "))
			break
		}
	}
	if n := len(cell); n >= 2 && cell[0] == '\'' && cell[n-1] == '\'' {
		return strings.TrimSpace(cell[1 : n-1])
	}
	return cell
}

// Fold returns what all spellings of a label share: it ignores letter case,
// spaces and quotes around it, full-width letters, a final period and a final ".0".
func Fold(label string) string {
	label = strings.ToLower(norm.NFKC.String(Tidy(label)))
	whole, fraction, _ := strings.Cut(label, ".")
	if strings.Trim(fraction, "0") == "" && IsDigits(strings.TrimLeft(whole, "+-")) {
		label = strings.TrimPrefix(whole, "+")
	}
	return strings.TrimSuffix(label, ".")
}

// FoldName is Fold for a column's name. It also ignores what stands between the
// name's words, but not between two digits. In "column=value", the value is a label.
func FoldName(name string) string {
	name, value, isIndicator := strings.Cut(name, "=")
	name = Fold(name)
	key := make([]byte, 0, len(name))
	for i := range len(name) {
		inNumber := i > 0 && i+1 < len(name) && IsDigits(name[i-1:i]) && IsDigits(name[i+1:i+2])
		switch {
		case strings.IndexByte(" _-.", name[i]) < 0:
			key = append(key, name[i])
		case inNumber:
			key = append(key, '.')
		}
	}
	if isIndicator {
		return string(key) + "=" + Fold(value)
	}
	return string(key)
}

// IsDigits reports whether the text is one or more of 0 to 9.
func IsDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}
