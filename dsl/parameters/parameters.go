// Package parameters gives other values to the variables that a notebook's
// parameters cell declares. It rewrites their initial values in the cell's
// source, so that whatever the cell computes from them sees the new ones.
//
// [Parse] reads the values of a command line, and [Apply] writes them into the cells. [FromPapermill] does
// both for the Python cell that papermill adds. A value is read as the type that the cell declares.
package parameters

import (
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// A Previewer checks cells without running them, as a *dsl.Session does.
type Previewer interface {
	Preview(cells ...dsl.Cell) ([]dsl.Binding, error)
}

// A Setting is a value for one parameter, whose type is not known yet.
type Setting struct {
	Name  string
	value *yaml.Node
}

// Parse reads arguments of the form name=value.
func Parse(arguments []string) ([]Setting, error) {
	var settings []Setting
	for _, argument := range arguments {
		name, text, ok := strings.Cut(argument, "=")
		if name = strings.TrimSpace(name); !ok || !token.IsIdentifier(name) {
			return nil, fmt.Errorf("cannot read the parameter %q; write it as name=value", argument)
		}
		if slices.ContainsFunc(settings, func(s Setting) bool { return s.Name == name }) {
			return nil, fmt.Errorf("the parameter %s is given twice", name)
		}
		quoted := &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}
		settings = append(settings, Setting{name, quoted})
	}
	return settings, nil
}

// A Parameter is what a parameters cell declares, with the source of its value.
type Parameter struct {
	Name, Value string
	Set         bool // a Setting gave the value
}

// Apply returns cells with the settings written into the parameters cells, whose
// indices are given in order, and lists every parameter. Of two settings of one
// name, the later holds. It runs nothing, and fails on an unknown name or a value
// that does not suit the declared type.
func Apply(session Previewer, cells []dsl.Cell, tagged []int, settings []Setting) ([]dsl.Cell, []Parameter, error) {
	cells = slices.Clone(cells)
	var declared []Parameter
	for _, i := range tagged {
		bindings, err := session.Preview(cells[:i+1]...)
		if err != nil {
			return nil, nil, err
		}
		source, found, err := rewrite(cells[i].Source, bindings, settings)
		if err != nil {
			return nil, nil, err
		}
		if declared = append(declared, found...); source == cells[i].Source {
			continue
		}
		cells[i].Source = source
		if _, err := session.Preview(cells[:i+1]...); err != nil {
			return nil, nil, fmt.Errorf("the parameters cell does not compile with the new values: %w", err)
		}
	}
	names := make([]string, len(declared))
	for i, p := range declared {
		names[i] = p.Name
	}
	for _, s := range settings {
		switch {
		case len(tagged) == 0:
			return nil, nil, errNoCell
		case !slices.Contains(names, s.Name):
			return nil, nil, suggest.Unknown("parameter", s.Name, names)
		}
	}
	return cells, declared, nil
}

var errNoCell = errors.New(
	`there is no parameters cell; tag one "parameters", which in a script is the line // %% tags=["parameters"]`)

func rewrite(source string, bindings []dsl.Binding, settings []Setting) (string, []Parameter, error) {
	values := map[string]*yaml.Node{}
	for _, s := range settings {
		values[s.Name] = s.value
	}
	var out strings.Builder
	var declared []Parameter
	copied := 0
	byPlace := func(a, b dsl.Binding) int { return a.Start - b.Start }
	for _, b := range slices.SortedStableFunc(slices.Values(bindings), byPlace) {
		p := Parameter{Name: b.Name, Value: source[b.Start:b.End], Set: values[b.Name] != nil}
		if p.Set {
			var err error
			if p.Value, err = expression(values[b.Name], b); err != nil {
				return "", nil, fmt.Errorf("parameter %s (%s): %w", b.Name, b.Spelling, err)
			}
			sharesValue := func(other dsl.Binding) bool { return other.Start == b.Start && other.Name != b.Name }
			if slices.ContainsFunc(bindings, sharesValue) {
				const refusal = "parameter %s shares its declaration with another; give it a value of its own"
				return "", nil, fmt.Errorf(refusal, b.Name)
			}
			out.WriteString(source[copied:b.Start])
			if b.Start == b.End {
				out.WriteString(" = ")
			}
			out.WriteString(p.Value)
			copied = b.End
		}
		declared = append(declared, p)
	}
	return out.String() + source[copied:], declared, nil
}
