package cell

import (
	"go/ast"
	"go/doc/comment"
	"go/parser"
	"regexp"
	"strings"
	"sync"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/engine/classifiers"
)

// A Manual is the help on every verb, type, field and method.
type Manual struct {
	Docs    []dsl.Doc
	byKey   map[string]dsl.Doc
	options map[string]bool // by the type's name
}

// optionalLast matches the options in a signature.
var optionalLast = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[(\w+)\]\)`) })

// NewManual indexes the help.
func NewManual(docs []dsl.Doc) *Manual {
	m := &Manual{Docs: docs, byKey: make(map[string]dsl.Doc, 2*len(docs)), options: map[string]bool{}}
	for _, doc := range docs {
		m.byKey[doc.Key] = doc
		m.byKey[doc.Name] = doc
		if options := OptionsOf(doc); options != "" {
			m.options[options] = true
		}
	}
	return m
}

// Doc finds help by its key, or by its name in cells. It is the zero Doc if there is none.
func (m *Manual) Doc(key string) dsl.Doc { return m.byKey[key] }

// IsOptions reports whether a type holds the options of some verb or method.
func (m *Manual) IsOptions(name string) bool { return m.options[name] }

// Values lists the words that a field or a parameter takes, if it takes one of a few.
func (m *Manual) Values(doc dsl.Doc, name string) []string {
	if strings.HasPrefix(doc.Signature, "Classifier string") { // the list is made at run time
		return classifiers.Names()
	}
	if other, refers := strings.CutPrefix(doc.Text, "as in "); refers && doc.Values == nil {
		return m.Doc(strings.TrimSpace(other) + "." + name).Values[name]
	}
	return doc.Values[name]
}

// OptionsOf returns the name of the type that holds a verb's or a method's options, or "".
func OptionsOf(doc dsl.Doc) string {
	if match := optionalLast().FindStringSubmatch(doc.Signature); match != nil {
		return match[1]
	}
	return ""
}

// Parameters returns the names of a verb's or a method's parameters. The options are named "options".
func Parameters(doc dsl.Doc) (names []string) {
	_, list, _ := strings.Cut(doc.Signature, "(")
	list = optionalLast().ReplaceAllString(list, "options $1)")
	parsed, _ := parser.ParseExpr("func(" + list) // anything but a function has no parameters
	if function, ok := parsed.(*ast.FuncType); ok {
		for _, field := range function.Params.List {
			for _, name := range field.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

// Summary returns the first sentence of some help, without the name that it opens with.
func Summary(doc dsl.Doc) string {
	paragraph, _, _ := strings.Cut(doc.Text, "\n\n")
	words := strings.Fields(paragraph)
	if len(words) > 0 && strings.EqualFold(words[0], doc.Name[strings.LastIndexByte(doc.Name, '.')+1:]) {
		words = words[1:]
	}
	sentence, _, _ := strings.Cut(strings.Join(words, " ")+" ", ". ")
	return strings.TrimSpace(sentence)
}

// Example returns the first example in some help, or "".
func Example(doc dsl.Doc) string {
	for _, block := range new(comment.Parser).Parse(doc.Text).Content {
		if code, ok := block.(*comment.Code); ok {
			return strings.TrimSpace(code.Text)
		}
	}
	return ""
}

// Heading returns a signature, after the name of its type if it is a member's.
func Heading(doc dsl.Doc) string {
	if owner := strings.LastIndexByte(doc.Name, '.'); owner >= 0 && !strings.HasPrefix(doc.Signature, "type ") {
		return doc.Name[:owner+1] + doc.Signature
	}
	return doc.Signature
}

// Indent sets lines of code apart from the text around them.
func Indent(code string) string {
	return "    " + strings.NewReplacer("\n", "\n    ", "\t", "    ").Replace(code)
}
