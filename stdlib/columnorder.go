package stdlib

import (
	"go/scanner"
	"go/token"
	"slices"
	"strconv"
)

// asWritten orders a table's column names as the cells wrote them, which a Row,
// being a map, has forgotten. It follows the literals whose keys are all among
// the names: the latest cell's first, and in a cell the fullest first.
func asWritten(names, sources []string) []string {
	var ordered []string
	left := map[string]bool{}
	for _, name := range names {
		left[name] = true
	}
	take := func(keys []string) {
		for _, key := range keys {
			if left[key] {
				ordered, left[key] = append(ordered, key), false
			}
		}
	}
	for i := len(sources) - 1; i >= 0 && len(ordered) < len(names); i-- {
		literals := literalKeys(sources[i])
		slices.SortStableFunc(literals, func(a, b []string) int { return len(b) - len(a) })
		for _, keys := range literals {
			if !slices.ContainsFunc(keys, func(key string) bool { _, known := left[key]; return !known }) {
				take(keys)
			}
		}
	}
	take(names)
	return ordered
}

// literalKeys lists the string keys within each pair of braces.
func literalKeys(source string) (literals [][]string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), []byte(source), nil, 0)
	var open [][]string
	previous := ""
	for {
		_, kind, text := s.Scan()
		switch last := len(open) - 1; {
		case kind == token.EOF:
			return literals
		case kind == token.LBRACE:
			open = append(open, nil)
		case kind == token.RBRACE && last >= 0:
			literals, open = append(literals, open[last]), open[:last]
		case kind == token.COLON && last >= 0:
			if key, err := strconv.Unquote(previous); err == nil {
				open[last] = append(open[last], key)
			}
		}
		previous = text
	}
}
