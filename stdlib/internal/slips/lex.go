package slips

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// lexemePattern matches a token of Go, Python or R. Go's own scanner loses its way in the other two.
var lexemePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`//[^\r\n]*`, `(?s:/\*.*?\*/)`, `#[^\r\n]*`,
		`(?s:""".*?"""|'''.*?''')`, `[fr]?"(?:\\.|[^"\\\n])*"`, `[fr]?'(?:\\.|[^'\\\n])*'`, "`[^`]*`",
		`[\pL_][\pL\d_]*`, `\d[\w.]*`,
		`%(?:>|in|/)?%`, `<<-|<-|\|>|::|\.\.\.|[-:=!<>+*/|&^%]=|&&|\|\||\+\+|--`, `\r?\n|\S`,
	}, "|"))
})

type lexeme struct {
	text       string // "\n" for any end of line
	start, end int
	parent     int // the index of the bracket that it is in, or -1
	partner    int // the index of a bracket's other half, or -1
}

// lexemes are a cell's tokens, without Go's comments. An index out of range gives an end of line.
type lexemes struct {
	source string
	list   []lexeme
}

func lex(source string) *lexemes {
	l := &lexemes{source: source}
	open := -1
	for _, span := range lexemePattern().FindAllStringIndex(source, -1) {
		x := lexeme{strings.TrimPrefix(source[span[0]:span[1]], "\r"), span[0], span[1], open, -1}
		switch {
		case strings.HasPrefix(x.text, "//") || strings.HasPrefix(x.text, "/*"):
			continue
		case closerOf(x.text) != "":
			open = len(l.list)
		case open >= 0 && x.text == closerOf(l.list[open].text):
			l.list[open].partner = len(l.list)
			x.partner, x.parent = open, l.list[open].parent
			open = x.parent
		}
		l.list = append(l.list, x)
	}
	return l
}

// closerOf returns the bracket that closes an opening one, or "".
func closerOf(text string) string {
	switch text {
	case "(":
		return ")"
	case "[":
		return "]"
	case "{":
		return "}"
	}
	return ""
}

func (l *lexemes) at(i int) lexeme {
	switch {
	case i < 0:
		return lexeme{"\n", 0, 0, -1, -1}
	case i >= len(l.list):
		return lexeme{"\n", len(l.source), len(l.source), -1, -1}
	}
	return l.list[i]
}

// is reports whether a lexeme is one of some texts.
func (l *lexemes) is(i int, texts ...string) bool { return slices.Contains(texts, l.at(i).text) }

func (l *lexemes) isCloser(i int) bool { return l.is(i, ")", "]", "}") }

func (l *lexemes) isString(i int) bool {
	text := l.at(i).text
	return len(text) > 1 && strings.ContainsAny(text[len(text)-1:], "\"'`") && text[0] != '#'
}

func (l *lexemes) isNumber(i int) bool { return unicode.IsDigit(rune(l.at(i).text[0])) }

// isWord reports whether a lexeme is a name or a keyword.
func (l *lexemes) isWord(i int) bool {
	return token.IsIdentifier(l.at(i).text) || token.IsKeyword(l.at(i).text)
}

// isName reports whether a lexeme is a name in Go and in Python.
func (l *lexemes) isName(i int) bool {
	return token.IsIdentifier(l.at(i).text) && !l.is(i, "in", "and", "or", "not", "is", "while", "elif")
}

func (l *lexemes) isCapitalised(i int) bool {
	first, _ := utf8.DecodeRuneInString(l.at(i).text)
	return unicode.IsUpper(first)
}

// endsOperand reports whether a value may end with a lexeme.
func (l *lexemes) endsOperand(i int) bool {
	return l.isName(i) || l.isString(i) || l.isNumber(i) || l.isCloser(i)
}

func (l *lexemes) startsLine(i int) bool { return l.is(i-1, "\n") }

// startsWith reports whether a lexeme's line starts with a word.
func (l *lexemes) startsWith(i int, word string) bool {
	for !l.startsLine(i) {
		i--
	}
	return l.is(i, word)
}

// touches reports whether a lexeme follows the one before it with no space.
func (l *lexemes) touches(i int) bool { return l.at(i).start == l.at(i-1).end }

// next returns the index after a lexeme, or after all that its bracket holds.
func (l *lexemes) next(i int) int { return max(i, l.at(i).partner) + 1 }

// until returns the first index from i on, outside any further brackets, of one of some texts,
// a closing bracket or the end of the line.
func (l *lexemes) until(i int, texts ...string) int {
	for !l.is(i, texts...) && !l.is(i, "\n") && !l.isCloser(i) {
		i = l.next(i)
	}
	return i
}

// operandStart returns where the chain of names, calls and indexes that ends at i starts.
func (l *lexemes) operandStart(i int) int {
	for {
		if l.isCloser(i) && l.at(i).partner >= 0 {
			if i = l.at(i).partner; l.endsOperand(i - 1) {
				i--
				continue
			}
		}
		if !l.is(i-1, ".") {
			return i
		}
		i -= 2
	}
}

// dottedEnd returns the last index of a name such as na.rm.
func (l *lexemes) dottedEnd(i int) int {
	for l.is(i+1, ".") && l.isWord(i+2) {
		i += 2
	}
	return i
}

// items returns the first index of each item in a bracket.
func (l *lexemes) items(open int) (starts []int) {
	starting := true
	for i := open + 1; i < l.at(open).partner; i = l.next(i) {
		switch {
		case l.is(i, ","):
			starting = true
		case starting && !l.is(i, "\n"):
			starts, starting = append(starts, i), false
		}
	}
	return starts
}

// text returns the source of the lexemes from first up to end, which is left out.
func (l *lexemes) text(first, end int) string {
	return l.source[l.at(first).start:max(l.at(first).start, l.at(end-1).end)]
}

// indent returns the white space that starts a lexeme's line.
func (l *lexemes) indent(i int) string {
	line := l.source[strings.LastIndexByte(l.source[:l.at(i).start], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// replace replaces the lexemes from first to last.
func (l *lexemes) replace(first, last int, text string) edit {
	return edit{l.at(first).start, l.at(last).end, text}
}

func (l *lexemes) before(i int, text string) edit { return edit{l.at(i).start, l.at(i).start, text} }

func (l *lexemes) after(i int, text string) edit { return edit{l.at(i).end, l.at(i).end, text} }

// between replaces all that stands after one lexeme and before another.
func (l *lexemes) between(left, right int, text string) edit {
	return edit{l.at(left).end, l.at(right).start, text}
}
