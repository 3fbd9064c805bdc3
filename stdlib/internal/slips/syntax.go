package slips

import (
	"go/token"
	"slices"
	"strconv"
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

// packagePrefix removes the pROC:: of pROC::roc.
func packagePrefix(l *lexemes, i int) []edit {
	if l.isName(i) && l.is(i+1, "::") && l.isWord(i+2) && !l.is(l.at(i).parent, "[") {
		return []edit{l.replace(i, i+1, "")}
	}
	return nil
}

// dollar turns t$age into t.age, which is then corrected as it is for Python.
func dollar(l *lexemes, i int) []edit {
	last := l.dottedEnd(i + 1)
	switch {
	case !l.is(i, "$"):
		return nil
	case l.isName(i+1) && last == i+1:
		return []edit{l.replace(i, i, ".")}
	}
	return []edit{l.replace(i, last, "["+strconv.Quote(strings.Trim(l.text(i+1, last+1), "`\""))+"]")}
}

func pipe(l *lexemes, i int) []edit {
	switch {
	case !l.is(i, "%>%", "|>"):
		return nil
	case l.is(i+1, "\n"):
		return []edit{{l.at(i - 1).end, l.at(i).end, "."}}
	}
	return []edit{l.between(i-1, i+1, ".")}
}

func leadingDot(l *lexemes, i int) []edit {
	if l.endsOperand(i) && l.is(i+1, "\n") && l.is(i+2, ".") && l.isWord(i+3) {
		return []edit{l.after(i, "."), l.replace(i+2, i+2, "")}
	}
	return nil
}

// keywordAfterDot turns t.select and t.type into names.
func keywordAfterDot(l *lexemes, i int) []edit {
	if word := l.at(i).text; token.IsKeyword(word) && l.is(i-1, ".") && l.touches(i) {
		return []edit{l.replace(i, i, capitalised(word))}
	}
	return nil
}

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// formula turns roc(truth ~ score, data = t) into roc(t.truth, t.score).
func formula(l *lexemes, i int) []edit {
	if !l.is(i-1, "(") || !l.isName(i) || !l.is(i+1, "~") || !l.isName(i+2) || !l.is(i+3, ",") {
		return nil
	}
	table := i + 4
	if l.is(table, "data") && l.is(table+1, "=") {
		table += 2
	}
	if !l.isName(table) || !l.is(table+1, ",", ")") {
		return nil
	}
	prefix := l.at(table).text + "."
	return []edit{l.replace(i, table, prefix+l.at(i).text+", "+prefix+l.at(i+2).text)}
}

// namedArguments turns f(a, k=v) and f(a, K: v) into f(a, _options{k=v}).
func namedArguments(l *lexemes, i int) []edit {
	if !l.is(i, "(") || !l.endsOperand(i-1) || l.is(i-1, "function") || l.is(i-2, "def") {
		return nil
	}
	for _, item := range l.items(i) {
		if l.isWord(item) && l.is(l.dottedEnd(item)+1, "=", ":", ":=") {
			last := l.at(i).partner - 1
			for l.is(last, "\n", ",") {
				last--
			}
			return []edit{l.before(item, someOptions+"{"), l.after(last, "}")}
		}
	}
	return nil
}

// equalsInOptions turns Table{Truth = "x"} into Table{Truth: "x"}.
func equalsInOptions(l *lexemes, i int) []edit {
	if l.isCapitalised(l.at(i).parent - 1) {
		return equalsInLiteral(l, i)
	}
	return nil
}

// equalsInLiteral does the same for named arguments too.
func equalsInLiteral(l *lexemes, i int) []edit {
	open, sign := l.at(i).parent, l.dottedEnd(i)+1
	inLiteral := l.is(open, "{") && l.touches(open) && (l.isCapitalised(open-1) || l.is(open-1, someOptions))
	if !inLiteral || !l.isWord(i) || !l.is(sign, "=", ":=") || !l.is(i-1, "{", ",", "\n") {
		return nil
	}
	key := strings.ReplaceAll(l.text(i, sign), ".", "_")
	if token.IsKeyword(key) {
		key = capitalised(key)
	}
	return []edit{{l.at(i).start, l.at(sign + 1).start, key + ": "}}
}

// semicolonInLiteral corrects Table{A: 1; B: 2}.
func semicolonInLiteral(l *lexemes, i int) []edit {
	open := l.at(i).parent
	if l.is(i, ";") && l.is(open, "{") && l.touches(open) && l.isCapitalised(open-1) && l.is(open+2, ":") {
		return []edit{l.replace(i, i, ",")}
	}
	return nil
}

// wrongBrackets corrects []string["a"], and ("a", "b") as an option's value.
func wrongBrackets(l *lexemes, i int) []edit {
	switch end := l.at(i).partner; {
	case l.is(i, "[") && l.is(i-1, "string", "float64", "int") && l.is(i-2, "]") && l.is(i-3, "["):
		return []edit{l.replace(i, i, "{"), l.replace(end, end, "}")}
	case l.is(i, "(") && l.is(i-1, ":", "=") && l.at(i).parent >= 0 && len(l.items(i)) > 1:
		return []edit{l.replace(i, i, "["), l.replace(end, end, "]")}
	}
	return nil
}

// secondColumn removes the [:, 1] after scikit-learn's predict_proba.
func secondColumn(l *lexemes, i int) []edit {
	if !l.is(i, "[") || !l.is(l.at(i-1).partner-1, "predict_proba") {
		return nil
	}
	if strings.ReplaceAll(l.text(i, l.next(i)), " ", "") == "[:,1]" {
		return []edit{l.replace(i, l.at(i).partner, "")}
	}
	return nil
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

// list turns [1, 2] into []_element{1, 2}.
func list(l *lexemes, i int) []edit {
	end := l.at(i).partner
	if !l.is(i, "[") || end < 0 || l.endsOperand(i-1) || l.is(i-1, "map") || l.is(l.until(i+1, "for"), "for") {
		return nil
	}
	isType := l.isName(end+1) || l.is(end+1, "map", "func", "chan", "struct", "interface") ||
		l.is(end+1, "[", "*") && l.touches(end+1) && end <= i+2
	if isType {
		return nil
	}
	return []edit{l.replace(i, i, "[]"+someElement+"{"), l.replace(end, end, "}")}
}

// dictionary gives a type to braces that stand as an argument or are assigned.
func dictionary(l *lexemes, i int) []edit {
	isValue := l.is(i-1, "(", "=", ":=", "<-", "return") || l.is(i-1, ",") && l.is(l.at(i).parent, "(")
	if !l.is(i, "{") || !isValue {
		return nil
	}
	switch items := l.items(i); {
	case items != nil && l.isWord(items[0]) && l.is(items[0]+1, ":", "="):
		return []edit{l.before(i, someOptions)}
	case items == nil || l.is(items[0]+1, ":"):
		return []edit{l.before(i, "map[string]"+someElement)}
	}
	return []edit{l.before(i, "[]"+someElement)}
}

// membership turns a in b, a not in b and a %in% b into calls.
func membership(l *lexemes, i int) []edit {
	last, call := i-1, "slices.Contains("
	if l.is(last, "not") {
		last, call = last-1, "!"+call
	}
	if !l.is(i, "in", "%in%") || !l.endsOperand(last) || !l.isName(i+1) && !l.is(i+1, "[") {
		return nil
	}
	first, end := l.operandStart(last), i+1
	if l.is(first-1, "for") {
		return nil
	}
	for l.isName(end) || l.is(end, ".", "(", "[") || l.is(end, "{") && l.is(end-1, someElement) {
		end = l.next(end)
	}
	return []edit{l.replace(first, end-1, call+l.text(i+1, end)+", "+l.text(first, last+1)+")")}
}

func logicWord(l *lexemes, i int) []edit {
	follows := l.endsOperand(i - 1)
	switch {
	case follows && l.is(i, "and"):
		return []edit{l.replace(i, i, "&&")}
	case follows && l.is(i, "or"):
		return []edit{l.replace(i, i, "||")}
	case follows && l.is(i, "is") && l.is(i+1, "not"):
		return []edit{l.replace(i, i+1, "!=")}
	case follows && l.is(i, "is"):
		return []edit{l.replace(i, i, "==")}
	case follows || !l.is(i, "not") || l.touches(i+1) || !l.isName(i+1) && !l.is(i+1, "("):
		return nil
	}
	// Python's not binds less tightly than a comparison, and Go's ! more.
	end := l.until(i+1, "and", "or", "&&", "||", ",", "{")
	if l.operandStart(end-1) == i+1 {
		return []edit{l.between(i, i+1, ""), l.replace(i, i, "!")}
	}
	return []edit{l.replace(i, end-1, "!("+l.text(i+1, end)+")")}
}

// equalsInCondition turns if a = b { into if a == b {.
func equalsInCondition(l *lexemes, i int) []edit {
	if !l.is(i, "if") || !l.is(l.until(i, ";", "{"), "{") {
		return nil
	}
	if sign := l.until(i, "=", "{"); l.is(sign, "=") {
		return []edit{l.replace(sign, sign, "==")}
	}
	return nil
}

func operatorOfR(l *lexemes, i int) []edit {
	switch text := l.at(i).text; {
	case text == "%%":
		return []edit{l.replace(i, i, "%")}
	case text == "<<-":
		return []edit{l.replace(i, i, "=")}
	case l.isNumber(i) && strings.HasSuffix(text, "L"):
		return []edit{l.replace(i, i, strings.TrimSuffix(text, "L"))}
	case text == "[" && l.is(i+1, ","): // t[, "age"]
		return []edit{l.between(i, i+2, "")}
	}
	return nil
}
