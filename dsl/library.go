package dsl

import (
	"context"
	"reflect"

	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
)

// A Library is everything that a session offers its cells.
type Library struct {
	Packages []Package
	Adapters []Adapter

	Verbs   map[string]any          // functions that need no import
	Types   map[string]reflect.Type // types that need no import
	Options []reflect.Type          // a trailing parameter of one of these types is optional
	Methods []Extension             // functions that cells call as methods
	Hidden  []string                // methods that cells cannot call, as "import/path.Type.Method"

	// Plain is the import path under which packages are shown to cells without
	// a leading context.Context and a trailing error. The session supplies the
	// one, and fails the cell on the other.
	Plain string

	Docs      func() []Doc
	Assistant Assistant
	// Render shows a cell's last value. If ok is false, fmt prints it.
	Render func(ctx context.Context, value any) (display Display, ok bool, err error)
}

func (l Library) fieldHelp(owner reflect.Type, field string) string {
	if l.Docs == nil {
		return ""
	}
	for _, doc := range l.Docs() {
		if doc.Key == owner.PkgPath()+"."+owner.Name()+"."+field {
			return doc.Text
		}
	}
	return ""
}

// A Doc is the help for one name.
type Doc struct {
	Key       string // a verb's name, or a type's import path and name, then any field or method
	Name      string // as a cell spells it, such as "roc" or "Dataset.Split"
	Topic     string // a verb's package or file; empty for anything else
	Signature string
	Text      string
	Values    map[string][]string // the words that a field or a parameter takes, by its name
}

type (
	// A Package is a compiled package that cells may import.
	Package = host.Package
	// Symbols are a package's exported names.
	Symbols = host.Symbols
	// A Number is the exact value of an untyped numeric constant, as a Go literal or a fraction.
	Number = host.Number
	// An Extension is a function that cells call as a method.
	Extension = host.Extension
	// An Adapter lets a cell's own types satisfy a compiled interface. It wraps
	// an Object in a struct whose methods call Invoke.
	Adapter = rt.Adapter
	// An Object is a value of a cell's own type, as the host holds it.
	Object = rt.Box
)
