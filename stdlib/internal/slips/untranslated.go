package slips

import "strings"

// An idiom is something of Python or R that has no line in Go, with what to do in its place.
type idiom struct {
	advice, example string
}

func (i idiom) String() string { return withExample(i.advice, i.example) }

// A test compiles each of these examples.
var (
	comprehension = idiom{
		"Go has no comprehensions. Append in a loop, as here:",
		"var squares []float64\nfor _, x := range []float64{1, 2, 3} {\n\tsquares = append(squares, x*x)\n}",
	}
	conditionalValue = idiom{
		"Go has no conditional expression. Use an if statement, as here:",
		"age, group := 60, \"young\"\nif age >= 50 {\n\tgroup = \"old\"\n}",
	}
	modelFormula = idiom{
		"There are no formulas. A dataset knows its truth, and Select chooses its features, as here:",
		`trainLogistic(example("wdbc").Select("mean radius", "mean texture"))`,
	}
	arithmeticOnLists = idiom{
		"Operators work on single values. To compute a column, give With a function of a row, as here:",
		`example("wdbc").Table().With("diameter", func(r Row) any { return 2 * r.Float("mean radius") })`,
	}
	exceptions = idiom{advice: "Go has no try. A verb that fails stops the cell, and says why."}
	classes    = idiom{
		"Go has no classes. A struct holds named values, as here:",
		"type result struct {\n\tname string\n\tauc  float64\n}",
	}
	openFiles = idiom{advice: "loadTable reads a table and save writes one. os.ReadFile reads any other file."}
)

// untranslated returns the hints on a cell's syntax that no rewriting covers.
func (s *search) untranslated(l *lexemes) (hints []string) {
	for i := range l.list {
		switch {
		case l.is(i, "for") && l.endsOperand(i-1):
			hints = append(hints, comprehension.String())
		case l.is(i, "?") || l.is(i, "else") && l.endsOperand(i-1) && !l.is(i-1, "}") && !l.startsWith(i, "if"):
			hints = append(hints, conditionalValue.String())
		case l.is(i, "~") && l.endsOperand(i-1):
			hints = append(hints, modelFormula.String())
			if p, ok := phraseFor(l.at(l.at(i).parent - 1).text); ok {
				hints = append(hints, p.hint(s.manual, l.at(l.at(i).parent-1).text))
			}
		case l.is(i, "zip") && l.is(i-1, "in"):
			hints = append(hints, "Go has no zip. Range over the indexes, and read xs[i] and ys[i].")
		case l.is(i, "def", "function") && strings.Contains(l.text(i, l.until(i, ":", "{")), "="):
			hints = append(hints, aboutFuncs+" A parameter has no default value.")
		case l.is(i, ":") && l.isNumber(i-1) && !l.is(l.at(i).parent, "[", "{") && !l.is(i-2, "in") && !l.is(i+1, "\n"):
			hints = append(hints, "linspace(1, 10, 10) makes the numbers from 1 to 10.")
		case !l.startsLine(i):
		case l.is(i, "try") && l.is(i+1, ":", "{"):
			hints = append(hints, exceptions.String())
		case l.is(i, "class") && l.isName(i+1):
			hints = append(hints, classes.String())
		case l.is(i, "with") && l.is(i+1, "open"):
			hints = append(hints, openFiles.String())
		}
	}
	return hints
}
