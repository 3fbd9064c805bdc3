package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/rt"
	"github.com/cadxlab/cadxlab/internal/memory"
)

// faithful reports whether erasing a type loses nothing, so that compiled code
// may see its values as they are.
func (c *Compiler) faithful(t types.Type) bool {
	t = types.Unalias(t)
	if _, ok := c.universe.Compiled(t); ok {
		return true
	}
	switch t := t.(type) {
	case *types.Named:
		return isOpaque(t)
	case *types.Interface:
		return t.NumMethods() == 0
	case *types.Struct:
		for i := range t.NumFields() {
			if !t.Field(i).Exported() || t.Field(i).Embedded() || t.Tag(i) != "" {
				return false
			}
		}
	}
	return !slices.ContainsFunc(check.Parts(t), func(part types.Type) bool { return !c.faithful(part) })
}

// erase returns the type that stores a value. A cell's defined types become
// their structure, its interfaces become any, and a function whose signature
// mentions either becomes a *rt.Closure.
func (c *Compiler) erase(t types.Type) reflect.Type {
	t = types.Unalias(t)
	if compiled, ok := c.universe.Compiled(t); ok {
		return compiled
	}
	key := c.key(t)
	if c.erased[key] == nil {
		c.erased[key] = c.construct(t)
	}
	return c.erased[key]
}

func (c *Compiler) eraseAll(list []types.Type) []reflect.Type {
	erased := make([]reflect.Type, len(list))
	for i, t := range list {
		erased[i] = c.erase(t)
	}
	return erased
}

func (c *Compiler) construct(t types.Type) reflect.Type {
	switch t := t.(type) {
	case *types.Basic:
		return basicType(t)
	case *types.Named:
		return c.constructNamed(t)
	case *types.Pointer:
		return reflect.PointerTo(c.erase(t.Elem()))
	case *types.Slice:
		return reflect.SliceOf(c.erase(t.Elem()))
	case *types.Array:
		element := c.erase(t.Elem())
		if float64(t.Len())*float64(element.Size()) > memory.Limit() {
			refuse(token.NoPos, "out of memory: the type %s is larger than the session's limit", c.name(t))
		}
		return reflect.ArrayOf(int(t.Len()), element)
	case *types.Map:
		return reflect.MapOf(c.erase(t.Key()), c.erase(t.Elem()))
	case *types.Chan:
		direction := map[types.ChanDir]reflect.ChanDir{
			types.SendRecv: reflect.BothDir,
			types.SendOnly: reflect.SendDir,
			types.RecvOnly: reflect.RecvDir,
		}
		return reflect.ChanOf(direction[t.Dir()], c.erase(t.Elem()))
	case *types.Signature:
		if !c.faithful(t) {
			return reflect.TypeFor[*rt.Closure]()
		}
		return reflect.FuncOf(c.eraseAll(check.Parts(t.Params())), c.eraseAll(check.Parts(t.Results())), t.Variadic())
	case *types.Struct:
		return c.constructStruct(t)
	case *types.Interface:
		return reflect.TypeFor[any]()
	}
	panic(fmt.Errorf("cannot erase the type %s", t))
}

func basicType(t *types.Basic) reflect.Type {
	name := types.Typ[types.Default(t).(*types.Basic).Kind()].Name()
	for kind := reflect.Bool; kind <= reflect.String; kind++ {
		if kind.String() == name {
			return rt.BasicType(kind)
		}
	}
	refuse(token.NoPos, "cells cannot use the type %s", t)
	return nil
}

// isOpaque reports whether a type is one that go/ssa uses for its own purposes.
func isOpaque(t *types.Named) bool { return t.Obj().Pkg().Path() == "$ssa" }

func (c *Compiler) constructNamed(t *types.Named) reflect.Type {
	if isOpaque(t) {
		return map[string]reflect.Type{
			"deferStack": reflect.TypeFor[*rt.Defers](),
			"rangeIter":  reflect.TypeFor[*rt.Iterator](),
		}[t.Obj().Name()]
	}
	if !c.contains(t.Underlying(), c.key(t), false, map[string]bool{}) {
		return c.erase(t.Underlying())
	}
	// A type such as map[string]Tree contains itself without a struct on the way.
	placeholder := reflect.StructOf([]reflect.StructField{{Name: "X", Type: c.layout(t), Tag: uniqueTag()}})
	c.erased[c.key(t)] = placeholder
	erased := c.erase(t.Underlying())
	for holder := erased; holder.Kind() != reflect.Struct; holder = holder.Elem() {
		if holder.Elem() == placeholder {
			rt.Tie(holder, 0, placeholder, erased)
			break
		}
	}
	return erased
}

// uniqueTag keeps a type that will be tied apart from all others in the process.
func uniqueTag() reflect.StructTag {
	return reflect.StructTag(`cycle:"` + strconv.FormatUint(rand.Uint64(), 36) + `"`)
}

// fieldName is exported, so that yaegi may set the field.
func fieldName(t *types.Struct, i int) string {
	if field := t.Field(i); field.Exported() {
		return field.Name()
	}
	return "Xǁ" + strconv.Itoa(i)
}

func (c *Compiler) constructStruct(t *types.Struct) reflect.Type {
	fields, key := make([]reflect.StructField, t.NumFields()), c.key(t)
	var cyclic []int
	for i := range fields {
		fields[i].Name = fieldName(t, i)
		if fieldType := t.Field(i).Type(); c.contains(fieldType, key, true, map[string]bool{}) {
			fields[i].Type = c.layout(fieldType)
			fields[i].Tag = uniqueTag()
			cyclic = append(cyclic, i)
		} else {
			fields[i].Type = c.erase(fieldType)
		}
	}
	erased := reflect.StructOf(fields)
	c.erased[key] = erased
	for _, i := range cyclic {
		rt.Tie(erased, i, fields[i].Type, c.erase(t.Field(i).Type()))
	}
	return erased
}

// contains reports whether erasing t would lead to the type with this key.
func (c *Compiler) contains(t types.Type, key string, throughStructs bool, seen map[string]bool) bool {
	t = types.Unalias(t)
	if _, compiled := c.universe.Compiled(t); compiled || seen[c.key(t)] {
		return false
	}
	seen[c.key(t)] = true
	var parts []types.Type
	switch t := t.(type) {
	case *types.Named:
		parts = []types.Type{t.Underlying()}
	case *types.Struct:
		if throughStructs {
			parts = check.Parts(t)
		}
	case *types.Signature, *types.Interface:
	default:
		parts = check.Parts(t)
	}
	leadsToKey := func(part types.Type) bool { return c.contains(part, key, throughStructs, seen) }
	return c.key(t) == key || slices.ContainsFunc(parts, leadsToKey)
}

// layout returns a type with the size, pointers and comparability of t's erasure.
func (c *Compiler) layout(t types.Type) reflect.Type {
	if compiled, ok := c.universe.Compiled(types.Unalias(t)); ok {
		return compiled
	}
	switch t := t.Underlying().(type) {
	case *types.Pointer, *types.Chan:
		return reflect.TypeFor[*byte]()
	case *types.Slice:
		return reflect.TypeFor[[]byte]()
	case *types.Map:
		return reflect.TypeFor[map[byte]byte]()
	case *types.Array:
		return reflect.ArrayOf(int(t.Len()), c.layout(t.Elem()))
	case *types.Struct:
		fields := make([]reflect.StructField, t.NumFields())
		for i := range fields {
			fields[i] = reflect.StructField{Name: fieldName(t, i), Type: c.layout(t.Field(i).Type())}
		}
		return reflect.StructOf(fields)
	}
	return c.erase(t)
}
