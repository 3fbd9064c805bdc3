package dsl

import (
	"context"
	"fmt"
	"go/token"
	"regexp"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/lower"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

func magics() []string { return []string{"%time", "%who", "%reset"} }

// findMagic returns the offset of the first statement that starts with % or ?, or -1.
func findMagic(text string) int {
	if !strings.ContainsAny(text, "%?") {
		return -1
	}
	tokens, _ := source.Scan(text)
	depth := 0
	for i, t := range tokens {
		starts := i == 0 ||
			tokens[i-1].Kind == token.SEMICOLON && strings.Contains(text[tokens[i-1].Offset:t.Offset], "\n")
		if depth += source.Nesting(t.Kind); depth == 0 && starts && (t.Kind == token.REM || t.Text == "?") {
			return t.Offset
		}
	}
	return -1
}

// helpTopic recognises a cell such as "roc?".
func helpTopic(text string) (string, bool) {
	topic, asks := strings.CutSuffix(strings.TrimSpace(text), "?")
	return strings.TrimSuffix(topic, "?"), asks && regexp.MustCompile(`^[\pL\d_.]+\??$`).MatchString(topic)
}

// cutMagic returns the magic at an offset, and the text with all up to its end
// blanked out. %time leaves the rest of its line, which is Go.
func cutMagic(text string, at int) (name, argument, rest string) {
	line, _, _ := strings.Cut(text[at:], "\n")
	name, argument, _ = strings.Cut(strings.TrimSpace(line), " ")
	if strings.HasPrefix(line, "?") {
		name, argument = "?", strings.Trim(line, "? \t\r")
	}
	end := at + len(line)
	if name == "%time" || name == "%%time" {
		name, end = "%time", at+len(name)
	}
	return name, argument, source.Blank(text[:end]) + text[end:]
}

// withoutMagics returns a cell's Go alone.
func withoutMagics(text string) string {
	for at := findMagic(text); at >= 0; at = findMagic(text) {
		_, _, rest := cutMagic(text, at)
		text = text[:at] + rest[at:]
	}
	return text
}

// runMagics runs a cell's magics, and the Go before, between and after them.
func (s *Session) runMagics(ctx context.Context, text string) (*Display, error) {
	if topic, asks := helpTopic(text); asks {
		text = "?" + topic
	}
	if name := strings.TrimSpace(text); s.library.Verbs[name] != nil && !s.declares(name) { // a verb's name alone
		return &Display{Text: s.document(name)}, nil
	}
	at := findMagic(text)
	if at < 0 {
		return s.runGo(ctx, text)
	}
	if _, err := s.runGo(ctx, text[:at]); err != nil {
		return nil, err
	}
	name, argument, rest := cutMagic(text, at)
	switch name {
	case "%time":
		start := time.Now()
		defer func() {
			fmt.Fprintf(s.gate.Stdout(), "Wall time: %v\n", time.Since(start).Round(time.Microsecond))
		}()
	case "%who":
		s.who()
	case "%reset":
		s.reset()
	case "?":
		help, err := s.Help(argument)
		if err != nil {
			return nil, &Error{Kind: CompileError, Message: err.Error()}
		}
		s.gate.Page(help)
	default:
		return nil, &Error{Kind: CompileError, Message: suggest.Unknown("magic", name, magics()).Error()}
	}
	return s.runMagics(ctx, rest)
}

func (s *Session) declares(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.scope.Has(name)
}

func (s *Session) who() {
	s.mu.Lock()
	var lines strings.Builder
	for _, v := range s.scope.Variables() {
		lines.WriteString(v.Name + "\t" + spell(v.Type) + "\n")
	}
	for _, object := range s.scope.Objects() {
		lines.WriteString(object.Name() + "\t" + declaration(object) + "\n")
	}
	s.mu.Unlock()
	if lines.Len() == 0 {
		lines.WriteString("Nothing is declared.\n")
	}
	table := tabwriter.NewWriter(s.gate.Stdout(), 0, 0, 2, ' ', 0)
	_, _ = table.Write([]byte(lines.String())) // the front end reports its own failures
	_ = table.Flush()
}

func (s *Session) reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, v := range s.scope.Variables() {
		v.Storage.Pointer.Elem().SetZero() // frees what it held
	}
	s.scope = check.Scope{}
	s.compiler = lower.New(s.universe, s.runtime, s.checker.Identity) // the old one holds the functions
	s.runtime.ResetRandom()
}
