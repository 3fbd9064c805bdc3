package main

import (
	"go/ast"
	"slices"
	"strings"
)

// isHidden reports whether a method's doc comment has the hide directive.
func isHidden(doc *ast.CommentGroup) bool {
	return doc != nil && slices.ContainsFunc(doc.List, func(comment *ast.Comment) bool {
		return strings.TrimSpace(comment.Text) == "//cadxlab:hide"
	})
}

// hiddenMethods lists the methods of a type that cells cannot call, with those that it has from embedded types.
func (t *tree) hiddenMethods(key string) (hidden []string) {
	d := t.types[key]
	if d == nil {
		return nil
	}
	var fields []*ast.Field
	switch typ := d.typ.Type.(type) {
	case *ast.StructType:
		fields = typ.Fields.List
	case *ast.InterfaceType:
		fields = typ.Methods.List
	}
	for _, field := range fields {
		if field.Names != nil && isHidden(field.Doc) {
			hidden = append(hidden, field.Names[0].Name)
		}
		if embedded := d.typeKeys(field.Type); field.Names == nil && len(embedded) > 0 && embedded[0] != key {
			hidden = append(hidden, t.hiddenMethods(embedded[0])...)
		}
	}
	for _, method := range t.methods[key] { // a type's own method replaces an embedded one
		hidden = slices.DeleteFunc(hidden, func(name string) bool { return name == method.name })
		if isHidden(method.doc) {
			hidden = append(hidden, method.name)
		}
	}
	return hidden
}
