package parameters

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cadxlab/cadxlab/dsl"
)

// Injected reports whether source is the Python cell that papermill adds after
// the parameters cell. No Go cell starts as it does.
func Injected(source string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(source), "\n")
	return strings.TrimSpace(first) == "# Parameters"
}

// FromPapermill returns the Go to run in place of an injected cell: the cell
// that ran before it, with papermill's values.
func FromPapermill(session Previewer, previous dsl.Cell, injected string) (string, error) {
	settings, err := ParseInjected(injected)
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(previous.Source) == "" && len(settings) > 0 {
		return "", errNoCell
	}
	cells, _, err := Apply(session, []dsl.Cell{previous}, []int{0}, settings)
	if err != nil {
		return "", err
	}
	return cells[0].Source, nil
}

// ParseInjected reads the assignments in papermill's cell. Its literals, which
// are numbers, True, False, None, strings in double quotes, lists and dicts, are
// all YAML too, escapes included.
func ParseInjected(source string) ([]Setting, error) {
	var names, texts []string
	for line := range strings.Lines(source) {
		name, text, assigns := strings.Cut(line, "=")
		name = strings.TrimRight(name, " ")
		switch trimmed := strings.TrimSpace(line); {
		case trimmed == "" || trimmed[0] == '#':
		case assigns && name != "" && !strings.ContainsAny(name, " \t\"'"):
			names, texts = append(names, name), append(texts, text)
		case len(texts) == 0:
			return nil, fmt.Errorf("cannot read %q in papermill's cell; each line must be name = value", trimmed)
		default: // the formatter black spreads long values over lines
			texts[len(texts)-1] += line
		}
	}
	settings := make([]Setting, len(names))
	for i, text := range texts {
		if text = strings.TrimSpace(text); strings.HasPrefix(text, "(\n") {
			text = strings.TrimSuffix(text[1:], ")")
		}
		value, err := parseLiteral(text)
		if err != nil {
			return nil, fmt.Errorf("parameter %s: %w", names[i], err)
		}
		markPython(value)
		settings[i] = Setting{names[i], value}
	}
	return settings, nil
}

// pythonTag marks a number or a boolean that papermill has parsed, and so may
// have spelt anew: -p site 007 arrives as 7.
const pythonTag = "!python"

func markPython(value *yaml.Node) {
	if value.Kind == yaml.ScalarNode && value.Style == 0 {
		value.Tag = pythonTag
	}
	for _, part := range value.Content {
		markPython(part)
	}
}
