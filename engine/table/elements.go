package table

import (
	"bytes"
	"context"
	"errors"
	"html"
	"io"
	"strconv"
	"strings"
	"unsafe"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"

	"github.com/cadxlab/cadxlab/internal/spelling"
)

// An element of XML has its name without a prefix, and its own text.
type element struct {
	name       string
	attributes [][2]string
	text       []byte
}

// view is for bytes that do not change while the string is in use.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// eachElement visits each element of a part as it ends. The element is reused afterwards.
func eachElement(ctx context.Context, part []byte, visit func(e, parent *element) error) error {
	const mostAttributes = 32 // a row has up to 13
	const tokensPerCheck = 1 << 14
	input := parse.NewInputBytes(part)
	defer input.Restore()
	var open [MaxWorkbookDepth + 1]element
	lexer := xml.NewLexer(input)
	depth := 0
	for count := 1; ; count++ {
		if count%tokensPerCheck == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		e := &open[depth]
		switch kind, text := lexer.Next(); kind {
		case xml.StartTagToken:
			if depth++; depth > MaxWorkbookDepth {
				return errTooDeep
			}
			name := view(lexer.Text())
			e = &open[depth]
			e.name = name[strings.LastIndexByte(name, ':')+1:]
			e.attributes, e.text = e.attributes[:0], e.text[:0]
		case xml.AttributeToken:
			if quoted := view(lexer.AttrVal()); len(quoted) >= 2 && len(e.attributes) < mostAttributes {
				e.attributes = append(e.attributes, [2]string{view(lexer.Text()), quoted[1 : len(quoted)-1]})
			}
		case xml.TextToken:
			if bytes.IndexByte(text, '&') >= 0 {
				text = []byte(html.UnescapeString(view(text)))
			}
			e.text = append(e.text, text...)
		case xml.CDATAToken:
			e.text = append(e.text, lexer.Text()...)
		case xml.EndTagToken, xml.StartTagCloseVoidToken:
			depth--
			if depth < 0 || kind == xml.EndTagToken && !strings.HasSuffix(view(lexer.Text()), e.name) {
				return damaged(errors.New("its XML is not well formed"))
			}
			if err := visit(e, &open[depth]); err != nil {
				return err
			}
		case xml.ErrorToken:
			if depth > 0 || !errors.Is(lexer.Err(), io.EOF) {
				return damaged(lexer.Err())
			}
			return nil
		}
	}
}

func (e *element) attribute(name string) string {
	for i := range e.attributes {
		if e.attributes[i][0] == name {
			return e.attributes[i][1]
		}
	}
	return ""
}

// appendRun extends a cell's text by the element's, if that is a run of it and no guide to its sound.
func (e *element) appendRun(text []byte, parent *element) []byte {
	if e.name == "t" && parent.name != "rPh" {
		return append(text, e.text...)
	}
	return text
}

// cellText turns a workbook's text, where _x000D_ is a character, into a cell of tab-separated text.
func cellText(stored []byte) string {
	const escape = len("_x000D_")
	var plain strings.Builder
	for rest := view(stored); rest != ""; rest = rest[1:] {
		if len(rest) >= escape && rest[:2] == "_x" && rest[escape-1] == '_' {
			if code, err := strconv.ParseUint(rest[2:escape-1], 16, 16); err == nil {
				plain.WriteRune(rune(code))
				rest = rest[escape-1:]
				continue
			}
		}
		plain.WriteByte(rest[0])
	}
	text := spelling.Tidy(plain.String())
	if strings.Contains(text, `"`) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
