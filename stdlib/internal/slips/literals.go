package slips

import (
	"go/token"
	"strings"
)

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
