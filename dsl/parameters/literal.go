package parameters

import (
	"errors"
	"fmt"
	"go/types"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/cadxlab/cadxlab/dsl"
)

// parseLiteral reads a scalar, a [list] or a {key: value} map.
func parseLiteral(text string) (*yaml.Node, error) {
	var document yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader("[" + text + "]"))
	if decoder.Decode(&document) == nil && errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		if list := document.Content[0]; len(list.Content) == 1 && literal(list) {
			return list.Content[0], nil
		}
	}
	return nil, fmt.Errorf(`cannot read %s; write a list as [1, 2], a map as {a: 1}, and text in double quotes`, text)
}

// literal is false where YAML would find a meaning that a user did not intend.
func literal(n *yaml.Node) bool {
	escapes := n.Style == yaml.SingleQuotedStyle && strings.Contains(n.Value, `\`)
	isPlain := n.Kind != yaml.AliasNode && n.Anchor == "" && n.Style&yaml.TaggedStyle == 0 && n.LineComment == ""
	return isPlain && !escapes &&
		!slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return !literal(child) })
}

// expression writes a value as Go of a binding's type. A plain constant stays
// bare, so that one declared untyped remains so.
func expression(value *yaml.Node, b dsl.Binding) (string, error) {
	switch t := b.Type.Underlying().(type) {
	case *types.Slice, *types.Array, *types.Map:
		if value.Kind == yaml.ScalarNode && !isNone(value) {
			var err error
			if value, err = parseLiteral(bracketed(value.Value, t, b.Spelling)); err != nil {
				return "", err
			}
		}
		text, err := convert(value, t)
		return b.Spelling + text, err
	}
	text, err := convert(value, b.Type)
	if slices.Contains([]string{"int", "float64", "string", "bool"}, b.Spelling) {
		return text, err
	}
	return b.Spelling + "(" + text + ")", err
}

// bracketed lets a list be given as 1,2 or [1,2] or {1,2} or []int{1,2}.
func bracketed(text string, t types.Type, spelling string) string {
	text = strings.TrimSpace(text)
	if rest, ok := strings.CutPrefix(text, spelling+"{"); ok {
		text = "{" + rest
	}
	_, isMap := t.(*types.Map)
	switch braces := strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}"); {
	case isMap && braces, !isMap && strings.HasPrefix(text, "["):
		return text
	case isMap:
		return "{" + text + "}"
	case braces:
		return "[" + text[1:len(text)-1] + "]"
	}
	return "[" + text + "]"
}

func isNone(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Style == 0 && n.Value == "None" }

// convert writes a value as it would stand inside a composite literal.
func convert(value *yaml.Node, t types.Type) (string, error) {
	if t.String() == "time.Duration" {
		d, err := time.ParseDuration(value.Value)
		if err != nil {
			return "", fmt.Errorf("%q is not a duration, such as 90s or 2h", value.Value)
		}
		return strconv.FormatInt(int64(d), 10), nil
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		if value.Kind != yaml.ScalarNode || isNone(value) {
			return "", errors.New("it takes a single value, not a list, a map or None")
		}
		if value.Tag == pythonTag && t.Info()&types.IsString != 0 {
			return "", fmt.Errorf("it takes text, but papermill passed the value %s, which may have lost zeros; "+
				"pass it with -r in place of -p, or put it in quotes in YAML", value.Value)
		}
		return scalar(value.Value, t)
	case *types.Slice:
		return composite(value, yaml.SequenceNode, t.Elem())
	case *types.Array:
		if int64(len(value.Content)) != t.Len() {
			return "", fmt.Errorf("it takes %d values, not %d", t.Len(), len(value.Content))
		}
		return composite(value, yaml.SequenceNode, t.Elem())
	case *types.Map:
		return composite(value, yaml.MappingNode, t.Key(), t.Elem())
	case *types.Interface:
		if t.Empty() && value.Kind == yaml.ScalarNode {
			return untyped(value), nil
		}
	}
	return "", errors.New("only numbers, booleans, text, and slices and maps of them can be set; " +
		"declare such a parameter and build this value from it")
}

// composite converts items, whose types repeat in turn: an element's, or a key's and a value's.
func composite(value *yaml.Node, kind yaml.Kind, itemTypes ...types.Type) (string, error) {
	if value.Kind != kind && !isNone(value) {
		return "", errors.New("the value has the wrong shape; write a list as [1, 2] and a map as {a: 1}")
	}
	var items []string
	for entry := range slices.Chunk(value.Content, len(itemTypes)) {
		parts := make([]string, len(entry))
		for i, node := range entry {
			var err error
			if parts[i], err = convert(node, itemTypes[i]); err != nil {
				return "", err
			}
		}
		items = append(items, strings.Join(parts, ": "))
	}
	return "{" + strings.Join(items, ", ") + "}", nil
}

// untyped writes a value for an any, such as one in a Grid, as what it looks like.
func untyped(value *yaml.Node) string {
	if isNone(value) {
		return "nil"
	}
	kinds := []types.BasicKind{types.Int, types.Float64, types.Bool}
	if strings.ContainsAny(value.Value, ".eE") {
		kinds = kinds[1:]
	}
	for _, kind := range kinds {
		text, err := scalar(value.Value, types.Typ[kind])
		if err == nil && value.Style == 0 && (kind != types.Bool || strings.EqualFold(value.Value, text)) {
			return text
		}
	}
	return strconv.Quote(value.Value)
}

func scalar(text string, t *types.Basic) (string, error) {
	if t.Info()&types.IsString != 0 {
		return strconv.Quote(text), nil
	}
	bits := 8 * int(types.SizesFor("gc", "amd64").Sizeof(t))
	switch text = strings.TrimSpace(text); {
	case t.Info()&types.IsBoolean != 0:
		return boolean(text)
	case t.Info()&types.IsInteger != 0:
		return integer(text, bits, t.Info()&types.IsUnsigned != 0)
	case t.Info()&types.IsFloat != 0:
		return float(text, bits)
	}
	return "", fmt.Errorf("a %s cannot be set", t)
}

func boolean(text string) (string, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "1":
		return "true", nil
	case "false", "no", "0":
		return "false", nil
	}
	return "", fmt.Errorf("%q is not true or false", text)
}

// integer reads decimal digits, so that 010 is ten, or a whole number such as 1e6.
func integer(text string, bits int, unsigned bool) (string, error) {
	digits := strings.TrimPrefix(strings.ReplaceAll(text, "_", ""), "+")
	if v, err := strconv.ParseFloat(digits, 64); err == nil &&
		strings.ContainsAny(digits, ".eE") && math.Abs(v) < 1e20 {
		if exact, ok := new(big.Rat).SetString(digits); ok && exact.IsInt() {
			digits = exact.Num().String()
		}
	}
	var value any
	var err error
	if unsigned {
		value, err = strconv.ParseUint(digits, 10, bits)
	} else {
		value, err = strconv.ParseInt(digits, 10, bits)
	}
	if err != nil {
		return "", fmt.Errorf("%q is not a whole number in its range", text)
	}
	return fmt.Sprint(value), nil
}

func float(text string, bits int) (string, error) {
	number := strings.ReplaceAll(text, "_", "")
	if inner, ok := strings.CutPrefix(number, "float("); ok {
		number = strings.Trim(inner, `'")`)
	}
	v, err := strconv.ParseFloat(number, bits)
	switch {
	case err != nil:
		return "", fmt.Errorf("%q is not a number in its range, such as 0.25 or 1e-3", text)
	case v-v != 0 && bits == 32:
		return "", fmt.Errorf("%q needs a float64", text)
	case math.IsNaN(v):
		return "math.NaN()", nil
	case math.IsInf(v, 0):
		return fmt.Sprintf("math.Inf(%.0f)", math.Copysign(1, v)), nil
	}
	if number = strconv.FormatFloat(v, 'g', -1, bits); !strings.ContainsAny(number, ".e") {
		number += ".0"
	}
	return number, nil
}
