package slips

import (
	"go/token"
	"strconv"
	"strings"
)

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
