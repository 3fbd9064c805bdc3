package document

import (
	"fmt"
	"go/scanner"
	"go/token"
	"html"
	"strings"
)

// highlight marks up Go's keywords, literals and comments.
func highlight(source string) string {
	source = strings.ReplaceAll(source, "\r", "") // the scanner drops these from its literals
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(source))
	s.Init(file, []byte(source), nil, scanner.ScanComments)
	var out strings.Builder
	copied := 0
	for position, kind, text := s.Scan(); kind != token.EOF; position, kind, text = s.Scan() {
		class := "number"
		switch {
		case kind.IsKeyword():
			class = "keyword"
		case kind == token.COMMENT:
			class = "comment"
		case kind == token.STRING, kind == token.CHAR:
			class = "string"
		case kind == token.IDENT, !kind.IsLiteral():
			continue
		}
		start := file.Offset(position)
		out.WriteString(html.EscapeString(source[copied:start]))
		fmt.Fprintf(&out, `<span class="%s">%s</span>`, class, html.EscapeString(text))
		copied = start + len(text)
	}
	return out.String() + html.EscapeString(source[copied:])
}
