package slips

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
)

// asResult treats a value from which some call makes the one that belongs.
func (s *slip) asResult(e ast.Expr, slot cell.Slot) {
	have, want := s.TypeOf(e), s.spelling(slot.Type)
	if _, isFunction := underlying[*types.Signature](slot.Type); isFunction || s.Manual.IsOptions(want) {
		return
	}
	var ways []string
	for _, member := range s.Members(have) {
		if use, ok := s.use(e, member, slot.Type); ok && s.IsLibrary(have) {
			ways = append(ways, s.receiver(e)+"."+use)
		}
	}
	_, isText := s.TextOf(e)
	switch {
	case s.has(e, "*Frame") && want == "Scores":
		ways = append(ways, fmt.Sprintf("%s.Dataset().Scores(%q)", s.receiver(e), s.scoreColumn(e)))
	case s.has(e, "Scores") && want == "*Curve":
		ways = append(ways, "roc("+s.Source(e)+")")
	case isText && strings.Contains(s.Source(e), "."):
		loaders := map[string]string{"*Dataset": "load", "*Frame": "loadTable", "Scores": "loadScores"}
		if loader := loaders[want]; loader != "" {
			ways = append(ways, loader+"("+s.Source(e)+")")
		}
	case want == "Scores":
		if table, name, ok := s.columnOf(e); ok {
			ways = append(ways, fmt.Sprintf("%s.Scores(%q)", s.receiver(table), name))
		}
	}
	if len(ways) > 0 {
		s.replace(e, ways[0], "")
	}
	if makers := s.makers(have, slot.Type); makers != nil {
		sentence := fmt.Sprintf("This takes %s. These calls make it:", strings.TrimPrefix(want, "*"))
		s.notes = append(s.notes, withExample(sentence, strings.Join(makers, "\n")))
	} else if len(ways) > 0 {
		s.notes = append(s.notes, fmt.Sprintf("help(%s) lists its fields.", strings.TrimPrefix(s.spelling(have), "*")))
	}
}

// use writes a field, or a call of a method, that gives a wanted type.
func (s *slip) use(e ast.Expr, member types.Object, want types.Type) (text string, ok bool) {
	method, isMethod := member.Type().(*types.Signature)
	if !isMethod {
		isChief := member.Name() == "AUC" || member.Name() == "Value" || s.IsLibrary(want)
		return member.Name(), isChief && assignable(member.Type(), want)
	}
	if method.Results().Len() != 1 || !assignable(method.Results().At(0).Type(), want) || !s.IsLibrary(want) {
		return "", false
	}
	switch {
	case required(method) == 0 && (s.spelling(want) != "*Frame" || member.Name() == "Table"):
		return member.Name() + "()", true
	case member.Name() == "Scores" && s.has(e, "*Dataset"):
		return fmt.Sprintf("Scores(%q)", s.scoreColumn(e)), true
	case required(method) == 1 && s.spelling(method.Params().At(0).Type()) == "*Dataset" && s.testSet() != "":
		return member.Name() + "(" + s.testSet() + ")", true
	}
	return "", false
}

// scoreColumn returns the column of a table that is likeliest to hold scores.
func (s *slip) scoreColumn(table ast.Expr) string {
	var numbers []string
	for _, c := range s.Columns(table) {
		for _, word := range []string{"score", "rating", "birads", "prob", "pred"} {
			if strings.Contains(cell.Fold(c.Name), word) {
				return c.Name
			}
		}
		if !c.HasText() {
			numbers = append(numbers, c.Name)
		}
	}
	return append(numbers, "score")[0]
}

// testSet returns the dataset that a model is likeliest to be tried on, or "".
func (s *slip) testSet() (name string) {
	var names []string
	for _, v := range s.Variables() {
		if s.spelling(v.Type) == "*Dataset" {
			names = append(names, v.Name)
		}
	}
	for _, node := range s.Nodes() {
		if ident, ok := node.(*ast.Ident); ok && s.has(ident, "*Dataset") && s.start(ident) < s.Problem.Offset {
			names = append(names, s.Source(ident))
		}
	}
	for _, name := range names {
		for _, word := range []string{"test", "held", "valid", "new"} {
			if strings.Contains(cell.Fold(name), word) {
				return name
			}
		}
	}
	return append(names, "")[0]
}

const mostMakers = 4

// makers lists the calls that make one of the library's types, the likeliest first.
func (s *slip) makers(have, want types.Type) (headings []string) {
	if !s.IsLibrary(want) {
		return nil
	}
	wanted, given := s.spelling(want), strings.TrimPrefix(s.spelling(have), "*")
	const unlikely = 9
	rank := func(doc dsl.Doc) int {
		owner, member, isMethod := strings.Cut(doc.Name, ".")
		makes := strings.HasSuffix(doc.Signature, ") "+wanted) && owner != strings.TrimPrefix(wanted, "*")
		if verb, ok := s.Lookup("", doc.Name).(*types.Func); ok && verb.Signature().Results().Len() == 1 {
			makes = assignable(verb.Signature().Results().At(0).Type(), want)
		}
		switch {
		case !makes:
			return unlikely
		case isMethod && owner == given && (wanted != "*Frame" || member == "Table"):
			return 0
		case doc.Name == "load" || doc.Name == "loadTable" || doc.Name == "trainLogistic":
			return 1
		case wanted == "*Frame": // almost any result makes a table, but not the one that is meant
			return unlikely
		case !isMethod && strings.Contains(doc.Signature, "*"+given):
			return 2
		case doc.Name == "Classifier.Score" || owner == "Dataset" || owner == "Frame":
			return 3
		case !isMethod:
			return 4
		}
		return unlikely
	}
	ranks := map[string]int{}
	for _, doc := range s.Manual.Docs {
		if r := rank(doc); r < unlikely {
			headings, ranks[cell.Heading(doc)] = append(headings, cell.Heading(doc)), r
		}
	}
	slices.SortStableFunc(headings, func(a, b string) int { return cmp.Compare(ranks[a], ranks[b]) })
	return headings[:min(len(headings), mostMakers)]
}
