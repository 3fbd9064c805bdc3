package dsl

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
	"github.com/cadxlab/cadxlab/dsl/internal/source"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

func qualifier(pkg *types.Package) string {
	if pkg.Path() == "main" {
		return ""
	}
	return pkg.Name()
}

// spell writes a type as a cell would.
func spell(t types.Type) string { return check.Reveal(types.TypeString(t, qualifier)) }

func declaration(object types.Object) string {
	text := types.ObjectString(object, qualifier)
	if constant, ok := object.(*types.Const); ok {
		text += " = " + constant.Val().String()
	}
	return check.Reveal(text)
}

func (s *Session) docs() []Doc {
	if s.library.Docs == nil {
		return nil
	}
	return s.library.Docs()
}

// Help describes a verb, type, method, variable or package member. Any other topic is a search,
// and no topic gives an overview.
func (s *Session) Help(topic string) (string, error) {
	topic = strings.TrimSpace(topic)
	var names []string
	for _, doc := range s.docs() {
		if doc.Name == topic {
			return s.document(doc.Key), nil
		}
		names = append(names, doc.Name)
	}
	described := ""
	if !strings.ContainsAny(topic, " -") {
		described = s.Inspect(topic, len(topic))
	}
	isPackage := strings.HasPrefix(described, "package ") // help("csv") is seldom about Go's package
	if s.library.Assistant != nil && (described == "" || isPackage) {
		if found := s.library.Assistant.Search(topic); found != "" {
			return strings.TrimSpace(found+"\n"+described) + "\n", nil
		}
	}
	if described != "" {
		return described, nil
	}
	if nearest := suggest.Misspelt(topic, names); nearest != "" {
		return "", fmt.Errorf("there is no help on %q; did you mean %s?", topic, nearest)
	}
	return "", fmt.Errorf("there is no help on %q; help() lists the tasks and their verbs", topic)
}

// document returns a key's help, with that of its members and its options, or "".
func (s *Session) document(key string) string {
	docs := s.docs()
	i := slices.IndexFunc(docs, func(doc Doc) bool { return doc.Key == key })
	if i < 0 {
		return ""
	}
	text := docs[i].Signature + "\n\n" + docs[i].Text
	for _, doc := range docs {
		if strings.HasPrefix(doc.Key, key+".") {
			summary, _, _ := strings.Cut(doc.Text, "\n\n")
			summary = strings.ReplaceAll(summary, "\n", "\n      ")
			text += strings.TrimRight("\n  ."+doc.Signature+"\n      "+summary, " \n")
		} else if strings.Contains(docs[i].Signature, "["+doc.Name+"])") {
			text += "\nOptions: " + s.document(doc.Key)
		}
	}
	return strings.TrimRight(text, "\n") + "\n"
}

// Inspect describes the name at a byte offset in source, or else the function
// whose arguments the offset is in. It returns "" if there is neither.
func (s *Session) Inspect(text string, offset int) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	offset = min(max(offset, 0), len(text))
	if description := s.inspectWord(text, offset); description != "" {
		return description
	}
	tokens, _ := source.Scan(text[:offset])
	for _, i := range slices.Backward(unclosed(tokens)) {
		if i > 0 && tokens[i-1].Kind == token.IDENT {
			return s.inspectWord(text, tokens[i-1].Offset)
		}
	}
	return ""
}

func (s *Session) inspectWord(text string, offset int) string {
	start, end := wordStart(text, offset), len(text)-len(strings.TrimLeftFunc(text[offset:], isWordPart))
	if start == end {
		return ""
	}
	probe := s.probe(text, start, end)
	switch object := probe.Object.(type) {
	case nil:
		return s.document(text[start:end])
	case *types.PkgName:
		path := object.Imported().Path()
		return "package " + path + "\n\n" + strings.Join(s.universe.Names(path), ", ") + "\n"
	case *types.Func:
		isVerb := object.Pkg() != nil && object.Pkg().Path() == ""
		if help := s.document(check.Reveal(object.Name())); isVerb && help != "" {
			return help
		}
	case *types.TypeName:
		if help := s.document(s.docKey(object.Type())); help != "" {
			return help
		}
	}
	if help := s.document(s.docKey(probe.Owner) + "." + probe.Object.Name()); help != "" {
		return help
	}
	return strings.TrimSpace(declaration(probe.Object)+"\n\n"+s.document(s.docKey(probe.Object.Type()))) + "\n"
}

// docKey returns the key of a compiled type, or of the type that it points to.
func (s *Session) docKey(t types.Type) string {
	t = types.Unalias(t)
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if compiled, ok := s.universe.Compiled(t); ok && compiled.Name() != "" {
		return compiled.PkgPath() + "." + compiled.Name()
	}
	return ""
}
