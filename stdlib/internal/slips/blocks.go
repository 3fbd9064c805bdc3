package slips

import (
	"fmt"
	"strings"
)

// colonBlock puts braces around a block that Python marks with a colon and by indenting.
func colonBlock(l *lexemes, i int) []edit {
	if !l.startsLine(i) || !l.is(i, "if", "elif", "else", "for", "while", "def") {
		return nil
	}
	colon := l.until(i, ":", "{")
	if !l.is(colon, ":") || l.is(l.until(colon+1, "{"), "{") {
		return nil
	}
	end := l.until(colon + 1)
	if end > colon+1 {
		return []edit{l.replace(colon, colon, " {"), l.after(end-1, " }")}
	}
	for line := end + 1; line < len(l.list); line = l.until(line) + 1 {
		if l.is(line, "\n") {
			continue
		}
		if len(l.indent(line)) <= len(l.indent(i)) {
			break
		}
		end = l.until(line)
	}
	return []edit{l.replace(colon, colon, " {"), l.before(end, "\n"+l.indent(i)+"}")}
}

// bareBody puts braces around the body of R's if (a) b and for (a in b) c.
func bareBody(l *lexemes, i int) []edit {
	body := i + 1
	switch {
	case l.is(i, "if", "for", "while") && l.is(i+1, "(") && l.is(i-1, "\n", "else", "{"):
		body = l.next(i + 1)
	case !l.is(i, "else") || !l.is(i-1, "}"):
		return nil
	}
	if end := l.until(body, "{", "else"); l.isName(body) && l.is(end, "\n", "else") {
		return []edit{l.before(body, "{ "), l.after(end-1, " }")}
	}
	return nil
}

// bracketedLoop corrects for (i = 0; i < n; i++) {.
func bracketedLoop(l *lexemes, i int) []edit {
	if l.is(i, "for") && l.is(i+1, "(") && l.is(l.until(i+2, ";"), ";") {
		return []edit{l.between(i, l.next(i+1), " "+l.text(i+2, l.at(i+1).partner)+" ")}
	}
	return nil
}

// missingRange corrects for x := xs {.
func missingRange(l *lexemes, i int) []edit {
	if l.is(i, "for") && l.is(i+2, ":=") && l.isName(i+3) && l.is(l.until(i, ";", "{"), "{") {
		return []edit{l.replace(i+1, i+2, "_, "+l.at(i+1).text+" := range")}
	}
	return nil
}

// strayBrace moves an else, or the brace that opens a block, up to the line before.
func strayBrace(l *lexemes, i int) []edit {
	if l.is(i, "}") && l.is(i+1, "\n") && l.is(i+2, "else", "elif") {
		return []edit{l.between(i, i+2, " ")}
	}
	if !l.is(i, "if", "else", "for", "while", "func") {
		return nil
	}
	if end := l.until(i, "{"); l.is(end, "\n") && l.is(end+1, "{") {
		return []edit{l.between(end-1, end+1, " ")}
	}
	return nil
}

func blockWord(l *lexemes, i int) []edit {
	if !l.is(i, "elif", "while") || !l.is(i-1, "\n", "}", "{") || !l.is(l.until(i, "{", ":=", "="), "{") {
		return nil
	}
	if l.is(i, "elif") {
		return []edit{l.replace(i, i, "else if")}
	}
	return []edit{l.replace(i, i, "for")}
}

// forIn rewrites the head of for x in xs { and of for (x in xs) {.
func forIn(l *lexemes, i int) []edit {
	if !l.is(i, "for") {
		return nil
	}
	brace := l.until(i, "{")
	first, end := i+1, brace
	if l.is(first, "(") && l.next(first) == brace {
		first, end = first+1, end-1
	}
	in := l.until(first, "in", "{")
	if !l.is(brace, "{") || !l.is(in, "in") || !l.isName(in-1) {
		return nil
	}
	if head := loopHead(l, l.text(first, in), in+1, end); head != "" {
		return []edit{l.between(i, brace, " "+head+" ")}
	}
	return nil
}

// loopHead writes Go's head of a loop over the lexemes from first up to end, or returns "".
func loopHead(l *lexemes, variables string, first, end int) string {
	var arguments []string
	if l.is(first+1, "(") && l.next(first+1) == end {
		for _, item := range l.items(first + 1) {
			arguments = append(arguments, l.text(item, l.until(item, ",")))
		}
	}
	switch colon := l.until(first, ":", "{"); {
	case l.is(first, "range", "enumerate") && len(arguments) == 1:
		return variables + " := range " + arguments[0]
	case l.is(first, "range") && len(arguments) == 2:
		return fmt.Sprintf("%[1]s := %[2]s; %[1]s < %[3]s; %[1]s++", variables, arguments[0], arguments[1])
	case l.is(first, "range") && len(arguments) == 3 && l.isNumber(l.items(first + 1)[2]):
		const form = "%[1]s := %[2]s; %[1]s < %[3]s; %[1]s += %[4]s"
		return fmt.Sprintf(form, variables, arguments[0], arguments[1], arguments[2])
	case colon < end:
		const form = "%[1]s := %[2]s; %[1]s <= %[3]s; %[1]s++"
		return fmt.Sprintf(form, variables, l.text(first, colon), l.text(colon+1, end))
	case strings.HasSuffix(l.text(first, end), ".items()"):
		return variables + " := range " + strings.TrimSuffix(l.text(first, end), ".items()")
	case strings.Contains(variables, ","):
		return ""
	}
	return "_, " + variables + " := range " + l.text(first, end)
}

// lambda rewrites lambda a, b: value.
func lambda(l *lexemes, i int) []edit {
	if !l.is(i, "lambda") || !l.isName(i+1) {
		return nil
	}
	colon := l.until(i, ":")
	if !l.is(colon, ":") {
		return nil
	}
	parameters := strings.ReplaceAll(l.text(i+1, colon), ",", " "+someType+",") + " " + someType
	head := "func(" + parameters + ") " + someType + " { return"
	return []edit{l.replace(i, colon, head), l.after(l.until(colon+1, ",")-1, " }")}
}

// function rewrites Python's def f(a) { and R's function(a), whose last value is its result.
func function(l *lexemes, i int) []edit {
	open := i + 1
	switch {
	case l.is(i, "def") && l.isName(i+1) && l.is(i+2, "("):
		open++
	case !l.is(i, "function", `\`) || !l.is(open, "("):
		return nil
	}
	var parameters []string
	for _, item := range l.items(open) {
		if l.is(l.until(item, ",", "="), "=") { // Go has no default values
			return nil
		}
		parameters = append(parameters, l.at(item).text+" "+someType)
	}
	head := strings.TrimSpace("func "+l.text(i+1, open)) + "(" + strings.Join(parameters, ", ") + ") "
	body := l.next(open)
	if l.is(i, "def") {
		body = l.until(body, "{")
	}
	switch {
	case l.is(i, "def") && !l.is(body, "{") || l.is(body, "\n", ",", ")", "."):
		return nil
	case !l.is(body, "{"):
		end := l.until(body, ",")
		return []edit{l.replace(i, end-1, head+someType+" { return "+l.text(body, end)+" }")}
	}
	returns, last := false, body
	for j := body + 1; j < l.at(body).partner; j++ {
		returns = returns || l.is(j, "return") && !l.is(j+1, "\n", "}")
		if l.at(j).parent == body && l.is(j-1, "\n", "{", ";") && !l.is(j, "\n") && !l.isCloser(j) {
			last = j
		}
	}
	valueIsLast := !l.is(i, "def") && !returns && (l.isName(last) || l.isNumber(last) || l.is(last, "("))
	if returns || valueIsLast {
		head += someType + " "
	}
	edits := []edit{{l.at(i).start, l.at(body).start, head}}
	if valueIsLast {
		edits = append(edits, l.before(last, "return "))
	}
	return edits
}
