package main

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/doc/comment"
	"go/types"
	"path"
	"slices"
	"strings"
)

// An entry documents a verb, a type or a member, in the spelling of cells.
type entry struct {
	key, name, topic, signature, text string
	field                             bool
	members                           []entry
	values                            map[string][]string // the words that a field or a parameter takes
}

// document describes the verbs, then every type that a cell can come by.
func (t *tree) document() []entry {
	var verbs, typeEntries []entry
	var reached []string
	for _, d := range t.directed {
		switch d.directive {
		case "verb":
			verbs = append(verbs, entry{
				key: d.cellName, name: d.cellName, topic: d.topic,
				signature: d.cellName + t.signature(d, d.function.Type), text: docText(d.doc, d.name, d.cellName),
				values: t.parameterValues(d),
			})
			reached = append(reached, d.typeKeys(d.function.Type)...)
		case "type", "options":
			reached = append(reached, d.key())
		}
	}
	seen := map[string]bool{}
	for i := 0; i < len(reached); i++ {
		d := t.types[reached[i]]
		if d == nil || seen[d.key()] || !ast.IsExported(d.name) {
			continue
		}
		seen[d.key()] = true
		e, mentions := t.documentType(d)
		typeEntries, reached = append(typeEntries, e), append(reached, mentions...)
	}
	byName := func(a, b entry) int { return cmp.Compare(strings.ToLower(a.name), strings.ToLower(b.name)) }
	slices.SortStableFunc(verbs, byName)
	slices.SortStableFunc(typeEntries, byName)
	return append(verbs, typeEntries...)
}

func (t *tree) documentType(d *declaration) (e entry, mentions []string) {
	name := t.typeName(d.key())
	e = entry{
		key: d.key(), name: name,
		signature: "type " + name + " " + t.spell(d, d.typ.Type),
		text:      docText(d.doc, d.name, cmp.Or(d.cellName, d.name)),
	}
	add := func(in *declaration, member string, typ ast.Expr, doc *ast.CommentGroup, field bool) {
		m := entry{key: d.key() + "." + member, name: name + "." + member, text: docText(doc, "", ""), field: field}
		if field {
			m.signature = member + " " + t.spell(in, typ)
		} else {
			m.signature = member + t.signature(in, typ.(*ast.FuncType))
			m.values = t.parameterValues(in)
		}
		if field && d.cellName != "" && types.ExprString(typ) == "string" {
			if values := t.fieldValues(d.pkg, member, m.text); values != nil {
				m.values = map[string][]string{member: values}
			}
		}
		e.members = append(e.members, m)
		mentions = append(mentions, in.typeKeys(typ)...)
	}
	fields, isStruct := []*ast.Field(nil), false
	switch typ := d.typ.Type.(type) {
	case *ast.StructType:
		fields, isStruct = typ.Fields.List, true
	case *ast.InterfaceType:
		fields = typ.Methods.List
	default:
		mentions = d.typeKeys(typ)
	}
	for _, field := range fields {
		if field.Names == nil {
			embedded := d.typeKeys(field.Type)[0]
			mentions = append(mentions, embedded)
			if t.types[embedded] != nil && ast.IsExported(t.types[embedded].name) {
				e.text += "\nIt also has all that " + t.typeName(embedded) + " has.\n"
			}
		}
		for _, member := range field.Names {
			if member.IsExported() && !isHidden(field.Doc) {
				add(d, member.Name, field.Type, cmp.Or(field.Doc, field.Comment), isStruct)
			}
		}
	}
	for _, method := range t.methods[d.key()] {
		if !strings.Contains(method.name, "arshal") && method.name != "String" && !isHidden(method.doc) {
			add(method, method.name, method.function.Type, method.doc, false)
		}
	}
	return e, mentions
}

// docText returns a doc comment, with the Go name that opens it replaced by the cell's.
func docText(doc *ast.CommentGroup, goName, cellName string) string {
	text := doc.Text()
	for _, article := range []string{"", "A ", "An ", "The "} {
		first, rest, _ := strings.Cut(strings.TrimPrefix(text, article), " ")
		if strings.EqualFold(first, goName) && first != cellName {
			if strings.HasSuffix(goName, "Options") { // its verb is plural
				cellName = "These options"
			}
			return cellName + " " + rest
		}
	}
	return text
}

func (t *tree) typeName(key string) string {
	if d := t.types[key]; d != nil && d.cellName != "" {
		return d.cellName
	}
	return path.Base(key)
}

// signature spells parameters and results without the context and the error.
func (t *tree) signature(d *declaration, function *ast.FuncType) string {
	var params, results []string
	for _, field := range function.Params.List {
		if types.ExprString(field.Type) != "context.Context" {
			params = append(params, t.spellField(d, field))
		}
	}
	list := "(" + strings.Join(params, ", ") + ")"
	if n := len(params); n > 0 {
		key, _ := d.typeKey(function.Params.List[len(function.Params.List)-1].Type)
		if last := t.types[key]; last != nil && last.directive == "options" {
			list = "(" + strings.Join(append(params[:n-1], "["+t.typeName(key)+"]"), ", ") + ")"
		}
	}
	if function.Results != nil {
		for _, field := range function.Results.List {
			if types.ExprString(field.Type) != "error" {
				results = append(results, t.spellField(d, field))
			}
		}
	}
	joined := strings.Join(results, ", ")
	if strings.Contains(joined, " ") {
		joined = "(" + joined + ")"
	}
	return strings.TrimSpace(list + " " + joined)
}

func (t *tree) spellField(d *declaration, field *ast.Field) string {
	var names []string
	for _, name := range field.Names {
		names = append(names, name.Name)
	}
	return strings.TrimSpace(strings.Join(names, ", ") + " " + t.spell(d, field.Type))
}

func (t *tree) spell(d *declaration, typ ast.Expr) string {
	switch typ := typ.(type) {
	case *ast.StarExpr:
		return "*" + t.spell(d, typ.X)
	case *ast.Ellipsis:
		return "..." + t.spell(d, typ.Elt)
	case *ast.ArrayType:
		if typ.Len == nil {
			return "[]" + t.spell(d, typ.Elt)
		}
	case *ast.MapType:
		return "map[" + t.spell(d, typ.Key) + "]" + t.spell(d, typ.Value)
	case *ast.FuncType:
		return "func" + t.signature(d, typ)
	case *ast.StructType:
		return "struct"
	case *ast.InterfaceType:
		return "interface"
	}
	if key, _ := d.typeKey(typ); t.types[key] != nil {
		return t.typeName(key)
	}
	return types.ExprString(typ)
}

// reference is the manual's page of verbs and types.
func reference(entries []entry) []byte {
	var page bytes.Buffer
	markdown := func(text string) []byte {
		return (&comment.Printer{HeadingLevel: 4}).Markdown(new(comment.Parser).Parse(text))
	}
	page.WriteString("<!-- Generated from doc comments by `go generate ./stdlib`. Do not edit. -->\n\n# Reference\n\n" +
		"`help(name)` shows the same text in a cell. " +
		"An argument in square brackets is an optional struct of options.\n\n## Verbs\n")
	for i, e := range entries {
		if e.topic == "" && i > 0 && entries[i-1].topic != "" {
			page.WriteString("\n## Types\n\n")
			page.WriteString("Cells cannot name the types that have a prefix; they come from verbs and methods.\n")
		}
		fmt.Fprintf(&page, "\n### %s\n\n`%s`\n\n%s", e.name, e.signature, markdown(e.text))
		for j, m := range e.members {
			if m.field && j == 0 {
				page.WriteString("\n| field | meaning |\n|---|---|\n")
			}
			if m.field {
				meaning := strings.NewReplacer("\n", " ", "|", `\|`).Replace(strings.TrimSpace(m.text))
				fmt.Fprintf(&page, "| `%s` | %s |\n", m.signature, meaning)
			} else {
				fmt.Fprintf(&page, "\n`.%s`\n\n%s", m.signature, markdown(m.text))
			}
		}
	}
	return page.Bytes()
}
