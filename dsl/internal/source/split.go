// Package source splits a cell into its imports, declarations and statements.
package source

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strconv"
	"strings"
)

// Body names the function that holds a cell's statements.
const Body = "cellǁ"

// A Piece is one declaration, or all of a cell's statements.
type Piece struct {
	Kind         token.Token // IMPORT, CONST, TYPE, VAR, FUNC, or LBRACE for the statements
	Text         string
	Cell         int
	Offset       int // of its text in the cell, in bytes
	Line, Column int
}

// An Error is a fault at a place in a cell.
type Error struct {
	At      token.Position // its Filename is the cell's number
	Message string
}

func (e *Error) Error() string { return e.Message }

// Fault is the error for a panic in the interpreter itself, which must not end the session.
func Fault(panicked any) *Error {
	const apology = "the interpreter cannot run this cell, through a fault of its own; please report it"
	return &Error{Message: fmt.Sprintf("%s: %v", apology, panicked)}
}

// CellOf returns the number of the cell that holds a position.
func CellOf(at token.Position) (int, bool) {
	cell, err := strconv.Atoi(at.Filename)
	return cell, err == nil
}

// Offset returns the byte offset of a position in its cell's text.
func Offset(text string, at token.Position) int {
	offset := 0
	for range at.Line - 1 {
		offset += strings.IndexByte(text[offset:], '\n') + 1
	}
	return min(offset+at.Column-1, len(text))
}

// A Token is one of a text's, without comments.
type Token struct {
	Kind   token.Token
	Text   string
	Offset int
}

// Scan returns a text's tokens, and its first lexical error or "".
func Scan(text string) (tokens []Token, problem string) {
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, []byte(text), func(_ token.Position, message string) {
		if problem == "" {
			problem = message
		}
	}, 0)
	for {
		pos, kind, literal := s.Scan()
		if kind == token.EOF {
			return tokens, problem
		}
		if literal == "" || kind == token.SEMICOLON {
			literal = kind.String()
		}
		tokens = append(tokens, Token{kind, literal, file.Offset(pos)})
	}
}

// Normal returns a text without its comments and layout.
func Normal(text string) string {
	tokens, _ := Scan(text)
	var normal strings.Builder
	for i, t := range tokens {
		optional := t.Kind == token.SEMICOLON || t.Kind == token.COMMA
		if !optional || i+1 < len(tokens) && Nesting(tokens[i+1].Kind) >= 0 {
			normal.WriteString(t.Text + " ")
		}
	}
	return normal.String()
}

// Nesting is 1 for an opening bracket, -1 for a closing one, and otherwise 0.
func Nesting(kind token.Token) int {
	switch kind {
	case token.LPAREN, token.LBRACK, token.LBRACE:
		return 1
	case token.RPAREN, token.RBRACK, token.RBRACE:
		return -1
	}
	return 0
}

// Closer returns the bracket that closes an opening one.
func Closer(opening token.Token) string {
	switch opening {
	case token.LPAREN:
		return ")"
	case token.LBRACK:
		return "]"
	}
	return "}"
}

// maxNesting keeps the recursive passes over a cell within bounds.
const maxNesting = 1000

// Split returns a cell's declarations, then one piece with its statements. A var
// declaration that follows a statement, or that uses the name it declares,
// counts as a statement.
func Split(text string, cell int) ([]Piece, error) {
	tokens, _ := Scan(text) // the parser reports lexical errors
	statements, sawStatement := []byte(text), false
	var pieces []Piece
	line, counted := 1, 0
	place := func(offset int) (int, int) {
		line, counted = line+strings.Count(text[counted:offset], "\n"), offset
		return line, offset - strings.LastIndexByte(text[:offset], '\n')
	}
	for len(tokens) > 0 {
		n, problem := extent(tokens)
		if problem != "" {
			line, column := place(tokens[n].Offset)
			return nil, &Error{token.Position{Filename: strconv.Itoa(cell), Line: line, Column: column}, problem}
		}
		start, end := tokens[0].Offset, len(text)
		if n < len(tokens) {
			end = tokens[n].Offset
		}
		switch kind := tokens[0].Kind; {
		case n == 0:
		case kind == token.PACKAGE && n == 2:
			copy(statements[start:], Blank(text[start:end]))
		case isDeclaration(tokens[:n]) && (kind != token.VAR || !sawStatement):
			line, column := place(start)
			pieces = append(pieces, Piece{kind, text[start:end], cell, start, line, column})
			copy(statements[start:], Blank(text[start:end]))
		default:
			sawStatement = true
		}
		tokens = tokens[min(n+1, len(tokens)):]
	}
	return append(pieces, Piece{token.LBRACE, string(statements), cell, 0, 1, 1}), nil
}

// extent counts the tokens before the first semicolon outside brackets.
func extent(tokens []Token) (n int, problem string) {
	var open []int
	for i, t := range tokens {
		switch nesting := Nesting(t.Kind); {
		case nesting > 0 && len(open) == maxNesting:
			return i, fmt.Sprintf("brackets are nested more than %d deep", maxNesting)
		case nesting > 0:
			open = append(open, i)
		case nesting < 0 && len(open) == 0:
			return i, "syntax error: unexpected " + t.Text
		case nesting < 0 && t.Text != Closer(tokens[open[len(open)-1]].Kind):
			innermost := open[len(open)-1]
			return innermost, "syntax error: this " + tokens[innermost].Text + " is not closed before the " + t.Text
		case nesting < 0:
			open = open[:len(open)-1]
		case t.Kind == token.SEMICOLON && len(open) == 0:
			return i, ""
		}
	}
	if len(open) > 0 {
		return open[len(open)-1], "syntax error: this " + tokens[open[len(open)-1]].Text + " is never closed"
	}
	return len(tokens), ""
}

func isDeclaration(tokens []Token) bool {
	kindAt := func(i int) token.Token {
		if i < len(tokens) {
			return tokens[i].Kind
		}
		return token.EOF
	}
	switch tokens[0].Kind {
	case token.IMPORT, token.CONST, token.TYPE:
		return true
	case token.VAR:
		for i := 2; i < len(tokens) && kindAt(1) == token.IDENT; i++ {
			usesItself := tokens[i].Text == tokens[1].Text && kindAt(i-1) != token.PERIOD && kindAt(i+1) != token.COLON
			if usesItself && kindAt(2) == token.ASSIGN {
				return false
			}
		}
		return true
	case token.FUNC:
		if kindAt(1) != token.LPAREN {
			return true
		}
		after := 2
		for depth := 1; depth > 0 && after < len(tokens); after++ {
			depth += Nesting(tokens[after].Kind)
		}
		return kindAt(after) == token.IDENT && kindAt(after+1) == token.LPAREN
	}
	return false
}

// Blank erases text, so that what follows keeps its offset, line and column.
func Blank(text string) string {
	blank := bytes.Repeat([]byte(" "), len(text))
	for i := range len(text) {
		if text[i] == '\n' {
			blank[i] = '\n'
		}
	}
	return string(blank)
}

// Parse returns the piece as a file with one declaration, whose positions are the cell's.
func (p Piece) Parse(fset *token.FileSet) (*ast.File, error) {
	text := fmt.Sprintf("/*line %d:%d:%d*/%s\n", p.Cell, p.Line, p.Column, p.Text)
	if p.Kind == token.LBRACE {
		text = "func " + Body + "() {" + text + "}"
	}
	file, err := parser.ParseFile(fset, "", "package main;"+text, 0)
	if list, ok := err.(scanner.ErrorList); ok { //nolint:errorlint // the parser returns the list itself
		return nil, &Error{list[0].Pos, "syntax error: " + list[0].Msg}
	}
	if err == nil && len(file.Decls) != 1 {
		return nil, &Error{fset.Position(file.Decls[len(file.Decls)-1].Pos()), "syntax error: unexpected declaration"}
	}
	return file, err
}

// OffsetOf returns the byte offset in the cell of a position in the file that Parse returned.
func (p Piece) OffsetOf(file *ast.File, pos token.Pos) int {
	suffix := len("\n")
	if p.Kind == token.LBRACE {
		suffix = len("\n}")
	}
	return p.Offset + len(p.Text) + suffix - int(file.FileEnd-pos)
}
