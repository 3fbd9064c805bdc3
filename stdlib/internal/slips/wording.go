package slips

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
)

// paragraphs joins the parts of some advice, each once, and wraps their prose.
func paragraphs(parts []string) string {
	var lines []string
	for i, part := range parts {
		// A signature and its example are shown once.
		if before, after, ok := strings.Cut(part, calledLikeThis); ok {
			heading, _, _ := strings.Cut(after[1:], "\n")
			if slices.Contains(lines, heading) {
				part = strings.TrimSpace(before)
			}
		}
		if part == "" || slices.Contains(parts[:i], part) {
			continue
		}
		for line := range strings.SplitSeq(part, "\n") {
			lines = append(lines, wrap(line)...)
		}
	}
	return strings.Join(lines, "\n")
}

// wrap breaks a line of prose at spaces. Code is indented, and stays as it is.
func wrap(line string) (lines []string) {
	const width = 100
	for len(line) > width && !strings.HasPrefix(line, " ") {
		space := strings.LastIndexByte(line[:width], ' ')
		if space < 0 {
			break
		}
		lines = append(lines, line[:space])
		line = line[space+1:]
	}
	return append(lines, line)
}

// correction shows the lines of a cell from the first that changed to the last.
func correction(original, fixed string) string {
	before, after := linesOf(original), linesOf(fixed)
	whole, first := len(before), 0
	for first < min(len(before), len(after)) && before[first] == after[first] {
		first++
	}
	before, after = before[first:], after[first:]
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	place := fmt.Sprintf("lines %d to %d", first+1, first+len(before))
	if len(before) == 1 {
		place = fmt.Sprintf("line %d", first+1)
	}
	code := cell.Indent(strings.Trim(strings.Join(after, "\n"), "\n"))
	switch {
	case strings.TrimSpace(code) == "":
		return "Leave out " + place + "."
	case len(before) == 0:
		return fmt.Sprintf("Add this as line %d:\n%s", first+1, code)
	case len(before) == whole:
		return "Write:\n" + code
	}
	return "In place of " + place + ", write:\n" + code
}

func linesOf(text string) []string {
	return strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\r", ""), " \t\n"), "\n")
}

// withExample puts code under a sentence.
func withExample(sentence, code string) string {
	if code == "" {
		return sentence
	}
	return sentence + "\n" + cell.Indent(code)
}

const calledLikeThis = "It is called like this:"

// usage shows how a verb or a method is called.
func usage(doc dsl.Doc) string {
	text := withExample(calledLikeThis, cell.Heading(doc))
	if example := cell.Example(doc); example != "" {
		text += "\n" + withExample("For example:", example)
	}
	return text
}

// listed joins words with commas and "and".
func listed(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}
