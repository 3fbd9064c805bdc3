// Package mathml converts the TeX that papers' formulas usually hold into MathML
// Core, which browsers typeset without scripts or fonts from elsewhere.
package mathml

import (
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxDepth = 60

// Convert returns a formula as a math element. It is not ok if the formula is
// malformed or uses a command that is not known here.
func Convert(tex string, display bool) (markup string, ok bool) {
	p := &parser{rest: tex}
	body := p.table("")
	if p.failed || p.peek() != "" {
		return "", false
	}
	open := "<math>"
	if display {
		open = `<math display="block">`
	}
	source := `<annotation encoding="application/x-tex">` + html.EscapeString(strings.TrimSpace(tex)) + "</annotation>"
	return open + "<semantics>" + body + source + "</semantics></math>", true
}

type parser struct {
	rest   string
	font   string // the innermost font command
	depth  int
	failed bool
}

// peek returns the next command or character, or "" at the end or after a failure.
func (p *parser) peek() string {
	for p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace); strings.HasPrefix(p.rest, "%"); {
		_, p.rest, _ = strings.Cut(p.rest, "\n")
		p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	}
	if p.failed || p.rest == "" {
		return ""
	}
	_, size := utf8.DecodeRuneInString(p.rest)
	if p.rest[0] == '\\' {
		if size += leading(p.rest[1:], isLetter); size == 1 {
			_, second := utf8.DecodeRuneInString(p.rest[1:])
			size += second
		}
	}
	return p.rest[:size]
}

func isLetter(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }

// leading counts the bytes at the start of text whose characters pass a test.
func leading(text string, test func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, test))
}

func (p *parser) next() string {
	token := p.peek()
	p.rest = p.rest[len(token):]
	return token
}

func (p *parser) accept(token string) bool { return p.peek() == token && p.next() == token }

func (p *parser) expect(token string) { p.failed = p.failed || !p.accept(token) }

func (p *parser) fail() string {
	p.failed = true
	return ""
}

// tag wraps markup in an element, whose opening may hold attributes.
func tag(opening string, children ...string) string {
	name, _, _ := strings.Cut(opening, " ")
	return "<" + opening + ">" + strings.Join(children, "") + "</" + name + ">"
}

// table reads rows and columns. Without a class, a single cell stands alone.
func (p *parser) table(class string) string {
	var rows, cells []string
	for {
		cell := p.sequence("")
		cells = append(cells, tag("mtd", cell))
		if p.accept("&") {
			continue
		}
		more := p.accept(`\\`)
		if !more && class == "" && len(rows)+len(cells) == 1 {
			return cell
		}
		if more || len(cells) > 1 || cell != tag("mrow") {
			rows = append(rows, tag("mtr", cells...))
		}
		if !more {
			display := boolText(class == "" || class == "aligned")
			return tag(`mtable class="`+class+`" displaystyle="`+display+`"`, rows...)
		}
		if cells = nil; strings.HasPrefix(p.rest, "[") { // extra space between rows
			_, p.rest, _ = strings.Cut(p.rest, "]")
		}
	}
}

func boolText(b bool) string {
	if b {
		return "true"
	}
	return "false"
}

// sequence reads terms up to whatever ends a group, or up to stop.
func (p *parser) sequence(stop string) string {
	defer func(font string) { p.font = font }(p.font)
	var terms []string
	for {
		switch token := p.peek(); token {
		case "", "}", "&", `\\`, `\right`, `\end`, stop:
			return tag("mrow", terms...)
		case `\rm`, `\bf`, `\it`, `\cal`:
			p.font = `\math` + p.next()[1:]
		case `\displaystyle`, `\textstyle`:
			p.next()
			rest := p.nested(func() string { return p.sequence(stop) })
			terms = append(terms, tag(`mstyle displaystyle="`+boolText(token == `\displaystyle`)+`"`, rest))
		default:
			leads := len(terms) == 0 || opensOperand(terms[len(terms)-1])
			term := p.term(leads)
			if leads && (token == "-" || token == `\pm`) && len(terms) > 0 {
				term = strings.Replace(term, "<mo>", `<mo form="prefix">`, 1)
			}
			terms = append(terms, term)
		}
	}
}

// opensOperand reports whether a term is a sign after which a minus is unary.
func opensOperand(term string) bool {
	sign, ok := strings.CutSuffix(term, "</mo>")
	last, _ := utf8.DecodeLastRuneInString(sign)
	return ok && !strings.ContainsRune(")]}⟩⌋⌉|‖!…⋯", last)
}

func (p *parser) nested(read func() string) string {
	if p.depth++; p.depth > maxDepth {
		return p.fail()
	}
	defer func() { p.depth-- }()
	return read()
}

// term reads an atom with its primes, subscript and superscript.
func (p *parser) term(leads bool) string {
	token, base := p.peek(), tag("mrow")
	if token != "^" && token != "_" {
		base = p.atom(true)
	}
	limits := takesLimits(token)
	if p.accept(`\limits`) || p.accept(`\nolimits`) {
		limits = limits || strings.HasSuffix(token, "int")
	}
	var below, above, primes string
	for more := true; more; {
		switch {
		case p.accept("'"):
			primes += "′"
		case below == "" && p.accept("_"):
			below = p.atom(false)
		case above == "" && p.accept("^"):
			above = p.atom(false)
		default:
			more = false
		}
	}
	if next := p.peek(); next == "_" || next == "^" {
		return p.fail()
	}
	if primes != "" {
		above = tag("mrow", tag(`mo lspace="0" rspace="0"`, primes), above)
	}
	base = attach(base, below, above, limits)
	if isFunction(token) || token == `\operatorname` {
		const thin = `<mspace width="0.17em"></mspace>`
		if !leads && !limits {
			base = thin + base
		}
		if !slices.Contains([]string{"(", "[", `\left`}, p.peek()) && !limits {
			base += thin
		}
	}
	return base
}

func attach(base, below, above string, limits bool) string {
	names := [3]string{"msub", "msup", "msubsup"}
	if limits {
		names = [3]string{"munder", "mover", "munderover"}
	}
	switch {
	case below != "" && above != "":
		return tag(names[2], base, below, above)
	case below != "":
		return tag(names[0], base, below)
	case above != "":
		return tag(names[1], base, above)
	}
	return base
}

// atom reads one element. As an argument, it takes a single digit or letter, as TeX does.
func (p *parser) atom(whole bool) string {
	return p.nested(func() string {
		p.peek()
		start := p.rest
		token := p.next()
		first, _ := utf8.DecodeRuneInString(token)
		switch {
		case token == "" || strings.Contains("}&^_$#", token):
			return p.fail()
		case token == "{":
			defer p.expect("}")
			return p.sequence("")
		case first == '\\':
			return p.command(token[1:])
		case unicode.IsDigit(first):
			if whole {
				inNumber := func(r rune) bool { return unicode.IsDigit(r) || r == '.' }
				token = strings.TrimRight(start[:leading(start, inNumber)], ".")
				p.rest = start[len(token):]
			}
			return p.styled("mn", token)
		case unicode.IsLetter(first):
			if whole && isLetter(first) && (p.font == `\mathrm` || p.font == `\mathit`) {
				token = start[:leading(start, isLetter)]
				p.rest = start[len(token):]
			}
			return p.styled("mi", token)
		case token == "~":
			return tag("mtext", "\u00a0")
		}
		return operator(strings.NewReplacer("-", "−", "*", "∗").Replace(token))
	})
}

// operator writes a sign. Only after \left or \right does a bracket grow.
func operator(sign string) string {
	switch {
	case strings.Contains("|‖/.", sign):
		return tag(`mo stretchy="false" lspace="0" rspace="0"`, sign)
	case strings.Contains("()[]{}⟨⟩⌊⌋⌈⌉→←↔⇒⇐⇔∣", sign):
		return tag(`mo stretchy="false"`, sign)
	}
	return tag("mo", html.EscapeString(sign))
}

// styled writes a name or a number in the current font.
func (p *parser) styled(element, text string) string {
	const upright = ` mathvariant="normal"`
	switch p.font {
	case `\mathrm`:
		element += upright
	case `\mathit`:
		element += upright + ` style="font-style:italic"`
	case `\mathbf`:
		element += upright + ` style="font-weight:bold"`
	case `\boldsymbol`, `\bm`:
		element += upright + ` style="font-weight:bold;font-style:italic"`
	case `\mathsf`:
		element += upright + ` style="font-family:sans-serif"`
	case `\mathtt`:
		element += upright + ` style="font-family:monospace"`
	case `\mathbb`:
		text = alphabet(text, 0x1d538, "CℂHℍNℕPℙQℚRℝZℤ1𝟙")
	case `\mathcal`, `\mathscr`:
		text = alphabet(text, 0x1d49c, "BℬEℰFℱHℋIℐLℒMℳRℛeℯgℊoℴ")
	}
	return tag(element, html.EscapeString(text))
}

// alphabet moves letters to the Unicode block that starts at capitalA, or to the
// older characters that stand in its gaps.
func alphabet(text string, capitalA rune, exceptions string) string {
	return strings.Map(func(r rune) rune {
		if _, after, found := strings.Cut(exceptions, string(r)); found && r < utf8.RuneSelf {
			return []rune(after)[0]
		}
		switch {
		case r >= 'A' && r <= 'Z':
			return capitalA + r - 'A'
		case r >= 'a' && r <= 'z':
			return capitalA + 26 + r - 'a'
		}
		return r
	}, text)
}
