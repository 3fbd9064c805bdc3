// Package host presents compiled packages to go/types. It works by reflection
// over their symbol tables, so no toolchain is needed.
package host

// A Package is a compiled package that cells may import.
type Package struct {
	Path, Name string
	Implicit   bool // usable without an import
	Load       func() Symbols
}

// Symbols are a package's exported names. Generic ones cannot be listed.
type Symbols struct {
	Funcs   map[string]any // the functions
	Vars    map[string]any // pointers to the variables
	Types   map[string]any // nil pointers to the types
	Consts  map[string]any // the typed constants
	Untyped map[string]any // each a Number, rune, string or bool
}

// A Number is the exact value of an untyped numeric constant: an integer
// literal, or for a floating-point constant a fraction such as "1/3".
type Number string
