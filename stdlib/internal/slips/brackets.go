package slips

import (
	"fmt"
	"slices"
	"strings"
)

// pairBrackets lists the ways to correct the first bracket that has no partner, or is nil if all have one.
func pairBrackets(l *lexemes) (fixes []fix) {
	add := func(reason string, e edit) { fixes = append(fixes, fix{apply(l.source, e), []string{reason}}) }
	stray, open := -1, -1
	for i, x := range l.list {
		if x.partner < 0 && l.isCloser(i) {
			stray, open = i, x.parent
			break
		}
		if x.partner < 0 && closerOf(x.text) != "" {
			open = i
		}
	}
	if open < 0 && stray < 0 {
		return nil
	}
	if open >= 0 {
		closer := closerOf(l.at(open).text)
		reason := fmt.Sprintf("Each %s needs its %s.", l.at(open).text, closer)
		for _, e := range closings(l, open, stray) {
			add(reason, e)
		}
		if stray >= 0 {
			add(reason, l.replace(stray, stray, closer))
		}
	}
	if stray >= 0 {
		add(fmt.Sprintf("There is one %s too many.", l.at(stray).text), l.replace(stray, stray, ""))
	}
	return fixes
}

// closings lists the places where a bracket may close: at the end of its line, then earlier in the line,
// and last before the stray bracket or at the end of the cell.
func closings(l *lexemes, open, stray int) (edits []edit) {
	const mostPlaces = 8
	closer := closerOf(l.at(open).text)
	for i := open + 1; ; i = l.next(i) {
		ends := l.is(i, "\n") || i == stray
		if l.endsOperand(i-1) && (ends || l.is(i, ".", ",", "{")) || ends && i == open+1 && closer != "}" {
			edits = append(edits, l.after(i-1, closer))
		}
		if ends {
			break
		}
	}
	slices.Reverse(edits)
	edits = edits[:min(len(edits), mostPlaces)]
	end := len(strings.TrimRight(l.source, " \t\r\n"))
	switch {
	case stray >= 0:
		return append(edits, l.before(stray, closer))
	case closer == "}" && l.is(open+1, "\n"):
		return append(edits, edit{end, end, "\n" + l.indent(open) + closer})
	}
	return append(edits, edit{end, end, closer})
}
