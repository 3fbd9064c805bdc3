package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	module = "github.com/cadxlab/cadxlab"
	stdlib = module + "/stdlib"
)

// A declaration is a function, method or type, with the directive on it, if any.
type declaration struct {
	pkg       string // import path
	topic     string // its package, or in stdlib its file
	file      *ast.File
	name      string
	doc       *ast.CommentGroup
	function  *ast.FuncDecl
	typ       *ast.TypeSpec
	directive string // verb, method, type, options, hide, show, plot or save
	cellName  string
}

func (d *declaration) key() string { return d.pkg + "." + d.name }

// A tree is all the declarations that cells might see.
type tree struct {
	directed []*declaration
	types    map[string]*declaration   // by key
	methods  map[string][]*declaration // by their type's key

	constants map[string]constant // by package and name
	choices   []choice
}

func scan(root string, folders ...string) (*tree, error) {
	t := &tree{
		types: map[string]*declaration{}, methods: map[string][]*declaration{}, constants: map[string]constant{},
	}
	for _, folder := range folders {
		err := filepath.WalkDir(filepath.Join(root, folder), func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && slices.Contains([]string{"testdata", "internal", "imports"}, entry.Name()):
				return fs.SkipDir
			case !strings.HasSuffix(name, ".go"), strings.HasSuffix(name, "_test.go"),
				strings.HasSuffix(name, "_gen.go"):
				return nil
			}
			const mode = parser.ParseComments | parser.SkipObjectResolution
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, mode)
			if err != nil {
				return err
			}
			relative, err := filepath.Rel(root, filepath.Dir(name))
			topic := filepath.Base(relative)
			if relative == "stdlib" {
				topic = strings.TrimSuffix(entry.Name(), ".go")
			}
			t.addFile(path.Join(module, filepath.ToSlash(relative)), topic, file)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return t, t.checkNames()
}

func (t *tree) addFile(pkg, topic string, file *ast.File) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			d := t.add(&declaration{
				pkg: pkg, topic: topic, file: file, name: decl.Name.Name, doc: decl.Doc, function: decl,
			})
			t.addChoices(d)
			if d.directive == "method" {
				t.addExtension(d)
			}
			if decl.Recv != nil && decl.Name.IsExported() {
				receiver := d.typeKeys(decl.Recv)[0]
				t.methods[receiver] = append(t.methods[receiver], d)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.CONST {
					t.addConstants(&declaration{pkg: pkg, file: file}, spec)
				}
				if spec, ok := spec.(*ast.TypeSpec); ok {
					doc := spec.Doc
					if doc == nil {
						doc = decl.Doc
					}
					d := t.add(&declaration{pkg: pkg, file: file, name: spec.Name.Name, doc: doc, typ: spec})
					t.types[d.key()] = d
				}
			}
		}
	}
}

// addExtension lists a function among the methods of its first parameter after any context.
func (t *tree) addExtension(d *declaration) {
	params := d.function.Type.Params.List
	if key, _ := d.typeKey(params[0].Type); key == "context.Context" {
		params = params[1:]
	}
	method := *d
	method.name = d.cellName
	signature := &ast.FuncType{Params: &ast.FieldList{List: params[1:]}, Results: d.function.Type.Results}
	method.function = &ast.FuncDecl{Type: signature}
	receiver := d.typeKeys(params[0].Type)[0]
	t.methods[receiver] = append(t.methods[receiver], &method)
}

func (t *tree) add(d *declaration) *declaration {
	if d.doc == nil {
		return d
	}
	for _, comment := range d.doc.List {
		if text, ok := strings.CutPrefix(comment.Text, "//cadxlab:"); ok {
			d.directive, d.cellName, _ = strings.Cut(strings.TrimSpace(text), " ")
			t.directed = append(t.directed, d)
		}
	}
	return d
}

func (t *tree) checkNames() error {
	taken := map[string]*declaration{}
	for _, d := range t.directed {
		named := slices.Contains([]string{"verb", "method", "type", "options"}, d.directive)
		isKnown := named || slices.Contains([]string{"hide", "show", "plot", "save"}, d.directive)
		if named == (d.cellName == "") || !isKnown {
			return fmt.Errorf("%s: bad directive %q", d.key(), d.directive+" "+d.cellName)
		}
		if d.directive == "hide" && (d.function == nil || d.function.Recv == nil) {
			return fmt.Errorf("%s: only a method can be hidden", d.key())
		}
		if d.directive == "method" { // its name belongs to its type
			continue
		}
		if other := taken[d.cellName]; named && other != nil {
			return fmt.Errorf("%s and %s are both named %s", other.key(), d.key(), d.cellName)
		}
		taken[d.cellName] = d
	}
	return nil
}

// typeKey returns the key that a name or a qualified name would have as a type.
func (d *declaration) typeKey(node ast.Node) (string, bool) {
	switch node := node.(type) {
	case *ast.Ident:
		return d.pkg + "." + node.Name, true
	case *ast.SelectorExpr:
		for _, spec := range d.file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			name := path.Base(imported)
			if spec.Name != nil {
				name = spec.Name.Name
			}
			if qualifier, ok := node.X.(*ast.Ident); ok && qualifier.Name == name {
				return imported + "." + node.Sel.Name, true
			}
		}
	}
	return "", false
}

// typeKeys lists the types that a signature or type expression mentions.
func (d *declaration) typeKeys(node ast.Node) (keys []string) {
	ast.Inspect(node, func(node ast.Node) bool {
		if field, ok := node.(*ast.Field); ok {
			keys = append(keys, d.typeKeys(field.Type)...)
			return false
		}
		key, ok := d.typeKey(node)
		if ok {
			keys = append(keys, key)
		}
		return !ok
	})
	return keys
}
