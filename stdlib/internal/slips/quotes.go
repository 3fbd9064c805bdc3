package slips

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// textRewritings correct comments and strings, on which the rest of the syntax depends.
var textRewritings = []rewriting{
	{"A comment starts with //.", hashComment},
	{"Text stands in straight double quotes. A word processor makes curly ones.", pastedCharacter},
	{"A path with backslashes stands in back quotes.", backslashes},
	{"fmt.Sprintf puts values into text.", formatString},
	{aboutQuotes, foreignString},
	{"Text ends with a double quote, on the line where it starts.", openString},
}

func hashComment(l *lexemes, i int) []edit {
	if start := l.at(i).start; strings.HasPrefix(l.at(i).text, "#") {
		return []edit{{start, start + 1, "//"}}
	}
	return nil
}

func pastedCharacter(l *lexemes, i int) []edit {
	switch l.at(i).text {
	case "“", "”", "„", "‘", "’":
		return []edit{l.replace(i, i, `"`)}
	case "\u00a0":
		return []edit{l.replace(i, i, " ")}
	case "−", "–":
		return []edit{l.replace(i, i, "-")}
	}
	return nil
}

// backslashes corrects "C:\data\a.csv" and Python's raw strings.
func backslashes(l *lexemes, i int) []edit {
	text, isRaw := strings.CutPrefix(l.at(i).text, "r")
	if !l.isString(i) || text[0] == '`' || text[0] == 'f' || !strings.Contains(text, `\`) || isRune(text) {
		return nil
	}
	if _, err := strconv.Unquote(doubleQuoted(text)); err == nil && !isRaw {
		return nil
	}
	return []edit{l.replace(i, i, "`"+text[1:len(text)-1]+"`")}
}

func isRune(text string) bool {
	_, err := strconv.Unquote(text)
	return text[0] == '\'' && len(text) > 2 && err == nil
}

// doubleQuoted respells a string that stands in single quotes.
func doubleQuoted(text string) string {
	if text[0] != '\'' {
		return text
	}
	return `"` + strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `\"`, `"`, `\"`).Replace(text[1:len(text)-1]) + `"`
}

// foreignString corrects single and triple quotes. 'A' is Go too, and counts as text only beside longer text.
func foreignString(l *lexemes, i int) []edit {
	text := strings.TrimPrefix(l.at(i).text, "r")
	isLonger := func(x lexeme) bool { return len(x.text) > 1 && x.text[0] == '\'' && !isRune(x.text) }
	switch {
	case !l.isString(i) || isRune(text) && !slices.ContainsFunc(l.list, isLonger):
		return nil
	case len(text) >= 6 && (strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, "'''")):
		return []edit{l.replace(i, i, "`"+text[3:len(text)-3]+"`")}
	case doubleQuoted(text) != l.at(i).text:
		return []edit{l.replace(i, i, doubleQuoted(text))}
	}
	return nil
}

// formatString turns f"AUC {a:.3f}" into a call. It leaves a format that Go does not share.
func formatString(l *lexemes, i int) []edit {
	text, isFormat := strings.CutPrefix(l.at(i).text, "f")
	if !isFormat || !l.isString(i) {
		return nil
	}
	field := regexp.MustCompile(`\{([^{}:]+)(?::([\d.]*[defgs]))?\}|%`)
	values := ""
	format := field.ReplaceAllStringFunc(text, func(match string) string {
		parts := field.FindStringSubmatch(match)
		if match == "%" {
			return "%%"
		}
		values += ", " + parts[1]
		if parts[2] == "" {
			return "%v"
		}
		return "%" + parts[2]
	})
	if strings.ContainsAny(format, "{}") {
		return nil
	}
	return []edit{l.replace(i, i, fmt.Sprintf("fmt.Sprintf(%s%s)", doubleQuoted(format), values))}
}

// openString closes a string before the brackets that end its line, or at a quote of the other kind.
func openString(l *lexemes, i int) []edit {
	if !l.is(i, `"`, "'") || l.endsOperand(i-1) && l.touches(i) {
		return nil
	}
	start := l.at(i).end
	rest, _, _ := strings.Cut(l.source[start:], "\n")
	if other := strings.IndexAny(rest, `"'`); other >= 0 {
		return []edit{l.replace(i, i, `"`), {start + other, start + other + 1, `"`}}
	}
	end := start + len(strings.TrimRight(rest, ")]}, \t\r"))
	return []edit{l.replace(i, i, `"`), {end, end, `"`}}
}
