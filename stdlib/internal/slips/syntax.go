package slips

import (
	"go/token"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl"
)

// Placeholders stand for a type that only the checker can tell. Being undefined, each is an error
// in its turn, and placeholders.go then replaces it.
const (
	someOptions = "_options"
	someElement = "_element"
	someType    = "_type"
)

// A rewriting turns a piece of Python or R that starts at a lexeme into Go. It returns nil for anything else.
type rewriting struct {
	reason  string
	rewrite func(l *lexemes, i int) []edit
}

const (
	aboutOptions = "Options go last, in braces after their type, each with a colon."
	aboutLists   = "A list states the type of its elements, and holds them in braces."
	aboutImports = "The verbs need no import, and cells cannot use packages of Python or R."
	aboutLogic   = "In a condition, && is and, || is or, ! is not, and == is equal."
	aboutFuncs   = "A function starts with func, and states the types of its parameters and its result."
	aboutBlocks  = "A block stands in braces, and its { ends the line that opens it."
	aboutQuotes  = "Text stands in double quotes."
)

// structureRewritings need brackets that pair. An earlier one is done throughout before a later one is tried.
var structureRewritings = []rewriting{
	{aboutImports, foreignImport},
	{"", packagePrefix},
	{"That name is a keyword of Go, so a variable needs another.", keywordAsName},
	{aboutDeclaring, rightArrow},
	{"The variables stand before the sign, with no brackets.", bracketedTargets},
	{"Scores hold the probability of class 1 alone.", secondColumn},
	{"Only a loop's body has brackets.", bracketedLoop},
	{"A loop ranges over a count or a list, whose indexes start at 0.", missingRange},
	{aboutOptions, wrongBrackets},
	{"Commas stand between items.", semicolonInLiteral},
	{"", dollar},
	{"Steps are chained with a dot.", pipe},
	{"A line that goes on ends with the dot.", leadingDot},
	{"", keywordAfterDot},
	{aboutBlocks, colonBlock},
	{aboutFuncs, lambda},
	{aboutFuncs, function},
	{aboutBlocks, bareBody},
	{aboutBlocks, strayBrace},
	{"Go has else if for elif, and for in place of while.", blockWord},
	{"A loop ranges over a count or a list, whose indexes start at 0.", forIn},
	{"", formula},
	{"", namedArguments},
	{aboutOptions, equalsInOptions},
	{"", equalsInLiteral},
	{aboutLists, list},
	{"A value in braces starts with its type.", dictionary},
	{"slices.Contains tells whether a list holds a value.", membership},
	{aboutLogic, logicWord},
	{aboutLogic, equalsInCondition},
	{"", operatorOfR},
}

// diagnoseSyntax looks at a cell that does not parse.
func (s *search) diagnoseSyntax(text string, problem dsl.Problem) diagnosis {
	if f := s.rewriteAll(text, textRewritings); f.text != text {
		return diagnosis{fixes: []fix{f}}
	}
	l := lex(text)
	if fixes := pairBrackets(l); fixes != nil {
		// Of the places where a bracket could go, one that leaves nothing else to fix is the likeliest.
		if i := slices.IndexFunc(fixes, func(f fix) bool { return s.compiles(f.text) }); i >= 0 {
			fixes = fixes[i : i+1]
		}
		return diagnosis{fixes: fixes}
	}
	found := diagnosis{hints: s.untranslated(l)}
	if f := s.rewriteAll(text, structureRewritings); f.text != text {
		found.fixes = []fix{f}
	} else if found.hints == nil && strings.Contains(problem.Message, "missing ','") {
		found.fixes = []fix{addComma(l, problem.Offset)}
	} else if found.hints == nil && strings.HasPrefix(problem.Message, "syntax error") {
		found.hints = []string{`help("python") and help("R") show how Go's syntax differs.`}
	}
	return found
}

// rewriteAll applies rewritings until none has anything to do.
func (s *search) rewriteAll(text string, rewritings []rewriting) fix {
	const mostPasses = 60
	f := fix{text: text}
	for range mostPasses {
		l := lex(f.text)
		var edits []edit
		for i := 0; i < len(rewritings) && edits == nil; i++ {
			if edits = rewritings[i].everywhere(l); edits != nil {
				f.reasons = append(f.reasons, rewritings[i].reason)
			}
		}
		if edits == nil || s.exhausted() {
			break
		}
		f.text = apply(f.text, edits...)
	}
	return f
}

// everywhere returns a rewriting's edits, but for those within a piece that it has already changed.
func (r rewriting) everywhere(l *lexemes) (all []edit) {
	done := -1
	for i := range l.list {
		if edits := r.rewrite(l, i); edits != nil && edits[0].start > done {
			all, done = append(all, edits...), edits[len(edits)-1].end
		}
	}
	return all
}

func addComma(l *lexemes, offset int) fix {
	next := slices.IndexFunc(l.list, func(x lexeme) bool { return x.start >= offset })
	if next < 0 {
		next = len(l.list)
	}
	reason := "Commas stand between items, and after the last one if its bracket closes on a new line."
	return fix{apply(l.source, l.after(next-1, ",")), []string{reason}}
}

// foreignImport removes import pandas as pd, from a import b, and !pip install c.
func foreignImport(l *lexemes, i int) []edit {
	imports := l.is(i, "import") && l.isName(i+1) && !l.isString(i+2) ||
		l.is(i, "from") && l.is(l.dottedEnd(i+1)+1, "import") ||
		l.is(i, "!") && l.is(i+1, "pip", "conda")
	if !imports || !l.startsLine(i) {
		return nil
	}
	return []edit{l.replace(i, l.until(i), "")}
}

// keywordAsName renames a variable such as type or range, wherever it can be no keyword.
func keywordAsName(l *lexemes, i int) []edit {
	word := l.at(i).text
	if !token.IsKeyword(word) || !l.startsLine(i) || !l.is(i+1, "=", ":=", "<-") || word == "case" || word == "return" {
		return nil
	}
	edits := []edit{l.after(i, "1")}
	for j := i + 1; j < len(l.list); j++ {
		if l.is(j, word) && l.is(j+1, ")", ",", "\n", "]", "}") {
			edits = append(edits, l.after(j, "1"))
		}
	}
	return edits
}

// rightArrow turns R's value -> name around.
func rightArrow(l *lexemes, i int) []edit {
	if arrow := l.until(i) - 3; l.startsLine(i) && arrow > i && l.text(arrow, arrow+2) == "->" && l.isName(arrow+2) {
		return []edit{l.replace(i, arrow+2, l.at(arrow+2).text+" = "+l.text(i, arrow))}
	}
	return nil
}

// bracketedTargets corrects (a, b) = values.
func bracketedTargets(l *lexemes, i int) []edit {
	if l.startsLine(i) && l.is(i, "(", "[") && l.is(l.next(i), "=", ":=") && len(l.items(i)) > 1 {
		return []edit{l.replace(i, l.at(i).partner, l.text(i+1, l.at(i).partner))}
	}
	return nil
}
