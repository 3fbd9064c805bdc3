package host

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// Hidden starts a suffix that keeps a generated name apart from the user's.
// Messages drop it, with the digits that follow.
const Hidden = "ǁ"

// TypeOf returns the type that a cell sees for a compiled one.
func (u *Universe) TypeOf(t reflect.Type) types.Type {
	if known, ok := u.types[t]; ok {
		return known
	}
	var converted types.Type
	switch {
	case t == reflect.TypeFor[error]():
		converted = types.Universe.Lookup("error").Type()
	case t == reflect.TypeFor[any]():
		converted = types.Universe.Lookup("any").Type()
	case t.PkgPath() == "iter":
		converted = u.sequence(t)
	case t.PkgPath() != "" && t.PkgPath() != "unsafe":
		return u.named(t)
	default:
		converted = u.structure(t)
		if t.Kind() == reflect.Struct || t.Kind() == reflect.Interface {
			u.compiled[converted] = t
		}
	}
	u.types[t] = converted
	return converted
}

// Compiled returns the compiled type behind a named type, or behind an unnamed
// struct or interface that came from a compiled package.
func (u *Universe) Compiled(t types.Type) (reflect.Type, bool) {
	if t == types.Universe.Lookup("error").Type() {
		return reflect.TypeFor[error](), true
	}
	compiled, ok := u.compiled[t]
	return compiled, ok
}

// sequence maps a compiled iter.Seq or iter.Seq2 to the generic type that cells use.
func (u *Universe) sequence(t reflect.Type) types.Type {
	var arguments []types.Type
	for parameter := range t.In(0).Ins() {
		arguments = append(arguments, u.TypeOf(parameter))
	}
	name, _, _ := strings.Cut(t.Name(), "[")
	instance, err := types.Instantiate(nil, u.generic("iter").Scope().Lookup(name).Type(), arguments, false)
	if err != nil {
		panic(err) // cannot happen without validation
	}
	return instance
}

func (u *Universe) named(t reflect.Type) *types.Named {
	packageName, _, _ := strings.Cut(t.String(), ".")
	pkg, name := u.owner(t.PkgPath(), packageName), t.Name()
	if cellName, ok := u.cellNames[t]; ok {
		pkg, name = types.NewPackage(t.PkgPath(), Hidden), cellName
	}
	named := types.NewNamed(types.NewTypeName(token.NoPos, pkg, name, nil), nil, nil)
	u.types[t], u.compiled[named] = named, t
	named.SetUnderlying(u.structure(t))
	if t.Kind() == reflect.Interface {
		u.noteSealed(t, named)
		return named
	}
	pointer := reflect.PointerTo(t)
	for _, method := range append(slices.Collect(pointer.Methods()), u.extensionsOf(pointer)...) {
		receiver := types.Type(named)
		if _, byValue := t.MethodByName(method.Name); !byValue {
			receiver = types.NewPointer(named)
		}
		parameter := types.NewParam(token.NoPos, pkg, "", receiver)
		signature := u.signature(method.Type, u.MethodShape(pointer, method), parameter)
		named.AddMethod(types.NewFunc(token.NoPos, pkg, method.Name, signature))
	}
	u.concrete = append(u.concrete, t)
	for _, sealed := range u.sealed {
		u.unseal(t, sealed)
	}
	return named
}

// noteSealed handles an interface with unexported methods. Reflection does not
// list those on concrete types, so each implementation is given them.
func (u *Universe) noteSealed(t reflect.Type, named *types.Named) {
	for method := range named.Underlying().(*types.Interface).ExplicitMethods() {
		if !method.Exported() {
			sealed := sealedMethod{t, method}
			u.sealed = append(u.sealed, sealed)
			for _, concrete := range u.concrete {
				u.unseal(concrete, sealed)
			}
		}
	}
}

type sealedMethod struct {
	iface  reflect.Type
	method *types.Func
}

func (u *Universe) unseal(concrete reflect.Type, sealed sealedMethod) {
	if !reflect.PointerTo(concrete).Implements(sealed.iface) || concrete.PkgPath() != sealed.method.Pkg().Path() {
		return
	}
	named := u.types[concrete].(*types.Named)
	receiver := types.Type(named)
	if !concrete.Implements(sealed.iface) {
		receiver = types.NewPointer(named)
	}
	s := sealed.method.Signature()
	parameter := types.NewParam(token.NoPos, nil, "", receiver)
	signature := types.NewSignatureType(parameter, nil, nil, s.Params(), s.Results(), s.Variadic())
	named.AddMethod(types.NewFunc(token.NoPos, sealed.method.Pkg(), sealed.method.Name(), signature))
}

func (u *Universe) structure(t reflect.Type) types.Type {
	switch t.Kind() {
	case reflect.Pointer:
		return types.NewPointer(u.TypeOf(t.Elem()))
	case reflect.Slice:
		return types.NewSlice(u.TypeOf(t.Elem()))
	case reflect.Array:
		return types.NewArray(u.TypeOf(t.Elem()), int64(t.Len()))
	case reflect.Map:
		return types.NewMap(u.TypeOf(t.Key()), u.TypeOf(t.Elem()))
	case reflect.Chan:
		direction := map[reflect.ChanDir]types.ChanDir{
			reflect.BothDir: types.SendRecv,
			reflect.SendDir: types.SendOnly,
			reflect.RecvDir: types.RecvOnly,
		}
		return types.NewChan(direction[t.ChanDir()], u.TypeOf(t.Elem()))
	case reflect.Func:
		return u.signature(t, u.ValueShape(t), nil)
	case reflect.Struct:
		var fields []*types.Var
		var tags []string
		for f := range t.Fields() {
			owner := u.owner(f.PkgPath, "")
			fields = append(fields, types.NewField(token.NoPos, owner, f.Name, u.TypeOf(f.Type), f.Anonymous))
			tags = append(tags, string(f.Tag))
		}
		return types.NewStruct(fields, tags)
	case reflect.Interface:
		var methods []*types.Func
		for m := range t.Methods() {
			owner := u.owner(m.PkgPath, "")
			signature := u.signature(m.Type, u.MethodShape(t, m), nil)
			methods = append(methods, types.NewFunc(token.NoPos, owner, m.Name, signature))
		}
		return types.NewInterfaceType(methods, nil).Complete()
	case reflect.UnsafePointer:
		return types.Typ[types.UnsafePointer]
	}
	return types.Universe.Lookup(t.Kind().String()).Type()
}

func (u *Universe) signature(t reflect.Type, shape Shape, receiver *types.Var) *types.Signature {
	var params, results []*types.Var
	for _, parameter := range shape.Params(t) {
		params = append(params, types.NewParam(token.NoPos, nil, "", u.TypeOf(parameter)))
	}
	if shape.Receiver {
		params = params[1:]
	}
	for _, result := range shape.Results(t) {
		results = append(results, types.NewParam(token.NoPos, nil, "", u.TypeOf(result)))
	}
	variadic := t.IsVariadic() || shape.Optional
	return types.NewSignatureType(receiver, nil, nil, types.NewTuple(params...), types.NewTuple(results...), variadic)
}

// owner returns the package that owns types and unexported names of a path.
func (u *Universe) owner(path, name string) *types.Package {
	pkg, ok := u.owners[path]
	if !ok {
		pkg = types.NewPackage(path, name)
		u.owners[path] = pkg
	}
	if name != "" {
		pkg.SetName(name)
	}
	return pkg
}
