package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The engine checks each option that takes one of a few words with suggest.Choose. Those calls
// are where Tab and the messages get an option's values, so a new value needs no second list.

// A choice is one call of suggest.Choose.
type choice struct {
	in     *declaration // the function that makes the call
	kind   string       // the option's name in its message
	option string       // the expression that it checks
	values []ast.Expr
}

// addChoices records the calls of suggest.Choose in a function.
func (t *tree) addChoices(d *declaration) {
	for node := range ast.Preorder(d.function) {
		call, ok := node.(*ast.CallExpr)
		if ok && types.ExprString(call.Fun) == "suggest.Choose" {
			kind := strings.Trim(types.ExprString(call.Args[0]), `"`)
			t.choices = append(t.choices, choice{d, kind, types.ExprString(call.Args[1]), call.Args[2:]})
		}
	}
}

// addConstants records the constants that have a value of their own.
func (t *tree) addConstants(in *declaration, spec *ast.ValueSpec) {
	for i, value := range spec.Values {
		t.constants[in.pkg+"."+spec.Names[i].Name] = constant{in, value}
	}
}

// A constant is an expression, with the file that gives its names their meaning.
type constant struct {
	in    *declaration
	value ast.Expr
}

// text returns the value of a string literal or a string constant, or "".
func (t *tree) text(in *declaration, value ast.Expr) string {
	if literal, ok := value.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		text, _ := strconv.Unquote(literal.Value) // the parser has checked it
		return text
	}
	key, _ := in.typeKey(value)
	if named, ok := t.constants[key]; ok {
		return t.text(named.in, named.value)
	}
	return ""
}

// valuesOf returns the values of a call, and whether the source shows all of them.
func (t *tree) valuesOf(c choice) (values []string, complete bool) {
	complete = true
	for _, value := range c.values {
		if text := t.text(c.in, value); text != "" {
			values = append(values, text)
		} else if types.ExprString(value) != `""` {
			complete = false
		}
	}
	return values, complete
}

// fieldValues returns the words that a field of text takes. Where its package does not list them
// in a call of suggest.Choose, they are the words that its doc comment quotes.
func (t *tree) fieldValues(pkg, field, doc string) []string {
	var quoted []string
	inQuotes := regexp.MustCompile(`"([^"#]+)"`)
	for _, match := range inQuotes.FindAllStringSubmatch(strings.ReplaceAll(doc, `""`, ""), -1) {
		if word := strings.ReplaceAll(match[1], "\n", " "); !slices.Contains(quoted, word) {
			quoted = append(quoted, word)
		}
	}
	// A package may have several options of one name. The doc comment tells which call is this one's.
	best, mostShared := quoted, -1
	for _, c := range t.choices {
		if c.in.pkg != pkg || c.kind != field && !strings.HasSuffix(c.option, "."+field) {
			continue
		}
		values, complete := t.valuesOf(c)
		isValue := func(word string) bool { return slices.Contains(values, word) }
		onlyQuoted := slices.DeleteFunc(slices.Clone(quoted), isValue)
		if !complete {
			values = append(values, onlyQuoted...)
		}
		if shared := len(quoted) - len(onlyQuoted); shared > mostShared && (shared > 0 || quoted == nil) {
			best, mostShared = values, shared
		}
	}
	if mostShared < 0 && strings.Contains(doc, "column") { // it quotes usual names of columns
		return nil
	}
	return best
}

// parameterValues returns the words that a function's parameters take, by parameter.
func (t *tree) parameterValues(d *declaration) map[string][]string {
	byName := map[string][]string{}
	for _, c := range t.choices {
		if c.in == d && token.IsIdentifier(c.option) {
			byName[c.option], _ = t.valuesOf(c)
		}
	}
	return byName
}
