package dsl

import (
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/host"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
)

// A Completion offers replacements for the bytes from Start to End.
type Completion struct {
	Matches    []Match
	Start, End int
}

// A Match is one completion. Kind is function, variable, constant, type, field, module or keyword,
// or from an Assistant path, column or value.
type Match struct{ Text, Kind string }

// Complete offers what may stand at a byte offset in source.
func (s *Session) Complete(text string, offset int) Completion {
	s.mu.Lock()
	defer s.mu.Unlock()
	offset = min(max(offset, 0), len(text))
	if values, ok := s.completeValue(text, offset); ok {
		return values
	}
	start := wordStart(text, offset)
	line := text[strings.LastIndexByte(text[:start], '\n')+1 : start]
	var candidates []Match
	switch path := importPath().FindStringSubmatch(text[:offset]); {
	case path != nil:
		start, candidates = offset-len(path[1]), matches(s.universe.Paths(), "module")
	case strings.TrimSpace(line) == "%":
		start, candidates = start-1, matches(magics(), "keyword")
	case !inLiteral(text[:offset]):
		candidates = s.candidates(text, start, offset)
	}
	return Completion{startingWith(text[start:offset], candidates), start, offset}
}

// importPath matches text that ends within the path of an import.
var importPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`import\s*(?:\([^)]*|[\pL_.]*\s*)"([^"\s]*)$`)
})

// completeValue asks the library's assistant.
func (s *Session) completeValue(text string, offset int) (values Completion, ok bool) {
	if importPath().MatchString(text[:offset]) {
		return Completion{}, false
	}
	idle := true
	s.gate.pass(func(Frontend) { idle = false })
	s.assist(s.scope, idle, func(a Assistant, w *Workspace) { values, ok = a.Complete(w, text, offset) })
	return values, ok
}

// startingWith returns the candidates that start with a prefix, in order and once each.
// If there are none, the prefix may be in any letter case.
func startingWith(prefix string, candidates []Match) []Match {
	var exact, loose []Match
	for _, m := range candidates {
		generated := strings.Contains(m.Text, host.Hidden) || m.Text+host.Hidden == source.Body && m.Kind == "function"
		switch {
		case generated:
		case strings.HasPrefix(m.Text, prefix):
			exact = append(exact, m)
		case strings.HasPrefix(strings.ToLower(m.Text), strings.ToLower(prefix)):
			loose = append(loose, m)
		}
	}
	if exact == nil {
		exact = loose
	}
	slices.SortStableFunc(exact, func(a, b Match) int { return strings.Compare(a.Text, b.Text) })
	return slices.CompactFunc(exact, func(a, b Match) bool { return a.Text == b.Text })
}

func isWordPart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func wordStart(text string, offset int) int {
	return len(strings.TrimRightFunc(text[:offset], isWordPart))
}

// inLiteral reports whether text ends inside a string or a comment.
func inLiteral(text string) bool {
	tokens, _ := source.Scan(text + " x")
	isAdded := func(t source.Token) bool { return t.Offset == len(text)+1 && t.Kind == token.IDENT }
	return !slices.ContainsFunc(tokens, isAdded)
}

func matches(names []string, kind string) (list []Match) {
	for _, name := range names {
		list = append(list, Match{name, kind})
	}
	return list
}

func matchObjects(objects []types.Object) (list []Match) {
	for _, object := range objects {
		kind := "variable"
		switch object := object.(type) {
		case *types.Func, *types.Builtin:
			kind = "function"
		case *types.Const, *types.Nil:
			kind = "constant"
		case *types.TypeName:
			kind = "type"
		case *types.Var:
			if object.IsField() {
				kind = "field"
			}
		}
		if object.Name() != check.Result && object.Name() != check.Spread {
			list = append(list, Match{check.Reveal(object.Name()), kind})
		}
	}
	return list
}

func (s *Session) candidates(text string, start, end int) []Match {
	probe := s.probe(text[:start]+"probe"+text[end:], start, start+len("probe"))
	list := matchObjects(probe.Members)
	if strings.HasSuffix(strings.TrimSpace(text[:start]), ".") || len(list) > 0 && start == end {
		return list
	}
	for _, v := range s.scope.Variables() {
		list = append(list, Match{v.Name, "variable"})
	}
	objects := append(probe.Locals, s.scope.Objects()...)
	for _, name := range s.universe.Names("") {
		if strings.HasPrefix(strings.ToLower(name), strings.ToLower(text[start:end])) {
			objects = append(objects, s.universe.Lookup("", name))
		}
	}
	for _, name := range types.Universe.Names() {
		objects = append(objects, types.Universe.Lookup(name))
	}
	for keyword := token.BREAK; keyword <= token.VAR; keyword++ {
		list = append(list, Match{keyword.String(), "keyword"})
	}
	packages := slices.AppendSeq(slices.Collect(maps.Keys(s.universe.Implicit())), maps.Keys(s.scope.Imports()))
	packages = slices.DeleteFunc(packages, func(name string) bool { return !token.IsIdentifier(name) })
	return slices.Concat(list, matchObjects(objects), matches(packages, "module"))
}

// probe looks at the identifier between two offsets of a cell that is still being
// typed. It tries the cell, the cell cut there, and the last expression alone.
func (s *Session) probe(text string, start, end int) check.Probe {
	text = withoutMagics(text)
	cut := text[:end]
	alone := source.Blank(text[:expressionStart(cut)]) + cut[expressionStart(cut):]
	for _, attempt := range []string{text, cut + closers(cut), cut + " {}" + closers(cut), alone} {
		if probe, ok := s.checker.Probe(s.scope, attempt, start); ok {
			return probe
		}
	}
	return check.Probe{}
}

// unclosed returns the brackets that text leaves open, and the index of each among its tokens.
func unclosed(tokens []source.Token) (open []int) {
	for i, t := range tokens {
		if nesting := source.Nesting(t.Kind); nesting > 0 {
			open = append(open, i)
		} else if nesting < 0 && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	return open
}

func closers(text string) (closing string) {
	tokens, _ := source.Scan(text)
	for _, i := range unclosed(tokens) {
		closing = source.Closer(tokens[i].Kind) + closing
	}
	return closing
}

// expressionStart returns where the chain of selectors, calls and indices that ends text begins.
func expressionStart(text string) int {
	tokens, _ := source.Scan(text)
	start, depth := len(text), 0
	for _, t := range slices.Backward(tokens) {
		if t.Offset >= len(text) { // the semicolon that the scanner adds
			continue
		}
		nesting := source.Nesting(t.Kind)
		joins := t.Kind == token.PERIOD || t.Kind == token.IDENT || nesting < 0
		if depth == 0 && !joins {
			break
		}
		start, depth = t.Offset, depth-nesting
	}
	return start
}

// IsComplete reports whether source is "complete", "incomplete" or "invalid",
// and how to indent the next line of an incomplete one.
func IsComplete(text string) (status, indent string) {
	if _, asks := helpTopic(text); asks {
		return "complete", ""
	}
	text = withoutMagics(text)
	tokens, problem := source.Scan(text)
	continues := len(tokens) > 0 && tokens[len(tokens)-1].Kind != token.SEMICOLON
	switch open := unclosed(tokens); {
	case problem == "raw string literal not terminated" || problem == "comment not terminated":
		return "incomplete", ""
	case problem != "":
		return "invalid", ""
	case len(open) > 0 || continues:
		return "incomplete", strings.Repeat("    ", max(len(open), 1))
	}
	pieces, err := source.Split(text, 0)
	for i := 0; err == nil && i < len(pieces); i++ {
		_, err = pieces[i].Parse(token.NewFileSet())
	}
	if err != nil {
		return "invalid", ""
	}
	return "complete", ""
}
