package guide

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
)

// mostMatches keeps the reply small in a folder of images, or for a column of patients.
const mostMatches = 500

// Complete offers text for the string that is being typed, or quoted text after an option's colon.
func (g guide) Complete(w *dsl.Workspace, text string, offset int) (dsl.Completion, bool) {
	quote, inString := openQuote(text[:offset])
	if !inString && !strings.HasSuffix(strings.TrimRight(text[:offset], " "), ":") {
		return dsl.Completion{}, false
	}
	typed, start := "", offset
	if inString {
		start = quote + 1
		typed = unescape(text[quote], text[start:offset])
	}
	c := cell.New(w, g.manual(), w.CheckUnfinished(text[:quote]+`""`))
	var literal ast.Expr
	if nodes := c.Path(quote); len(nodes) > 0 {
		literal, _ = nodes[0].(ast.Expr)
	}
	values, kind := g.offer(c, literal, typed, inString)

	completion := dsl.Completion{Start: start, End: offset}
	for _, value := range values {
		if !strings.HasPrefix(strings.ToLower(value), strings.ToLower(typed)) {
			continue
		}
		quoted := strconv.Quote(value)
		switch {
		case !inString:
			value = quoted
		case text[quote] == '"':
			value = quoted[1 : len(quoted)-1]
		}
		match := dsl.Match{Text: value, Kind: kind}
		if len(completion.Matches) < mostMatches && !slices.Contains(completion.Matches, match) {
			completion.Matches = append(completion.Matches, match)
		}
	}
	return completion, inString || completion.Matches != nil
}

// offer lists the text that may stand in a string literal, which is nil if the cell does not parse.
func (g guide) offer(c *cell.Cell, literal ast.Expr, typed string, inString bool) (values []string, kind string) {
	slot := c.SlotOf(literal)
	switch {
	case cell.IsPath(slot) || slot.Doc.Name == "" && inString:
		return filesLike(typed), "path"
	case slot.Doc.Name == "help":
		for _, t := range tasks {
			values = append(values, t.topic)
		}
		return values, "value"
	case slot.Doc.Name == "example":
		return []string{"wdbc"}, "value"
	case cell.NamesColumn(slot) && c.Manual.Values(slot.Doc, slot.Name) == nil:
		return c.ColumnNames(literal), "column"
	}
	if labels := c.Labels(literal); labels != nil {
		return labels, "value"
	}
	return c.Manual.Values(slot.Doc, slot.Name), "value"
}

// openQuote returns the offset of the quote that opens the string in which a text ends, or else the text's length.
func openQuote(text string) (offset int, open bool) {
	file := token.NewFileSet().AddFile("", -1, len(text)+1)
	var s scanner.Scanner
	s.Init(file, []byte(text+" "), nil, 0) // only a string that is still open takes in the space
	for {
		pos, kind, literal := s.Scan()
		if kind == token.EOF {
			return len(text), false
		}
		if kind == token.STRING && file.Offset(pos)+len(literal) > len(text) {
			return file.Offset(pos), true
		}
	}
}

func unescape(quote byte, typed string) string {
	if text, err := strconv.Unquote(string(quote) + typed + string(quote)); err == nil {
		return text
	}
	return typed
}

// filesLike lists the folder that a partly typed path is in. A folder's name ends in a slash.
func filesLike(typed string) (paths []string) {
	folder, name := path.Split(typed)
	entries, _ := os.ReadDir(folder + ".") // a folder that cannot be read has nothing to offer
	for _, entry := range entries {
		switch {
		case strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(name, "."):
		case path.Ext(entry.Name()) == ".ipynb" && name == "": // they would crowd out the data
		case entry.IsDir() || entry.Type()&os.ModeSymlink != 0 && isFolder(folder+entry.Name()):
			paths = append(paths, folder+entry.Name()+"/")
		default:
			paths = append(paths, folder+entry.Name())
		}
	}
	return paths
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
