package mathml

import (
	"html"
	"strings"
	"unicode"
)

// Each table is a list of name:meaning, with a space on either side of each.
const (
	letters = " alpha:α beta:β gamma:γ delta:δ epsilon:ϵ varepsilon:ε zeta:ζ eta:η theta:θ vartheta:ϑ iota:ι" +
		" kappa:κ lambda:λ mu:μ nu:ν xi:ξ pi:π varpi:ϖ rho:ρ varrho:ϱ sigma:σ varsigma:ς tau:τ" +
		" upsilon:υ phi:ϕ varphi:φ chi:χ psi:ψ omega:ω Gamma:Γ Delta:Δ Theta:Θ Lambda:Λ Xi:Ξ Pi:Π" +
		" Sigma:Σ Upsilon:Υ Phi:Φ Psi:Ψ Omega:Ω infty:∞ partial:∂ nabla:∇ ell:ℓ hbar:ℏ emptyset:∅" +
		" varnothing:∅ top:⊤ intercal:⊤ bot:⊥ Re:ℜ Im:ℑ %:% $:$ #:# _:_ &:& "
	signs = " pm:± mp:∓ times:× div:÷ cdot:⋅ ast:∗ star:⋆ circ:∘ bullet:∙ oplus:⊕ otimes:⊗ odot:⊙ cup:∪" +
		" cap:∩ setminus:∖ wedge:∧ land:∧ vee:∨ lor:∨ neg:¬ lnot:¬ le:≤ leq:≤ ge:≥ geq:≥ leqslant:⩽" +
		" geqslant:⩾ ne:≠ neq:≠ lt:< gt:> ll:≪ gg:≫ approx:≈ sim:∼ simeq:≃ cong:≅ equiv:≡ propto:∝" +
		" triangleq:≜ coloneqq:≔ prec:≺ succ:≻ preceq:⪯ succeq:⪰ gtrless:≷ lessgtr:≶ lesssim:≲" +
		" gtrsim:≳ in:∈ notin:∉ ni:∋ subset:⊂ subseteq:⊆ supset:⊃ supseteq:⊇ perp:⊥ parallel:∥ mid:∣" +
		" forall:∀ exists:∃ angle:∠ dagger:† prime:′ to:→ rightarrow:→ leftarrow:← gets:←" +
		" leftrightarrow:↔ Rightarrow:⇒ Leftarrow:⇐ Leftrightarrow:⇔ implies:⟹ iff:⟺ mapsto:↦" +
		" longrightarrow:⟶ uparrow:↑ downarrow:↓ ldots:… dots:… cdots:⋯ vdots:⋮ ddots:⋱ colon:: int:∫" +
		" iint:∬ oint:∮ "
	bigSigns = " sum:∑ prod:∏ bigcup:⋃ bigcap:⋂ "
	brackets = " {:{ }:} lbrace:{ rbrace:} |:‖ vert:| lvert:| rvert:| Vert:‖ lVert:‖ rVert:‖ langle:⟨" +
		" rangle:⟩ lfloor:⌊ rfloor:⌋ lceil:⌈ rceil:⌉ "
	accents = " hat:^ widehat:^ bar:¯ tilde:~ widetilde:~ vec:→ dot:˙ ddot:¨ check:ˇ "
	spaces  = " ,:0.17em ::0.22em >:0.22em ;:0.28em !:0em enspace:0.5em quad:1em qquad:2em "
	sizes   = " big:1.2em Big:1.8em bigg:2.4em Bigg:3em "

	functions = " arccos arcsin arctan arg cos cosh cot csc deg det dim exp ker lg ln log Pr sec sin sinh tan" +
		" tanh "
	limitFunctions = " argmax argmin inf lim liminf limsup max min sup "
)

func find(table, name string) (meaning string, ok bool) {
	_, after, ok := strings.Cut(table, " "+name+":")
	meaning, _, _ = strings.Cut(after, " ")
	return meaning, ok && name != ""
}

func listed(names, token string) bool {
	name, ok := strings.CutPrefix(token, `\`)
	return ok && strings.Contains(names, " "+name+" ")
}

func isFunction(token string) bool { return listed(functions, token) }

func takesLimits(token string) bool {
	_, big := find(bigSigns, strings.TrimPrefix(token, `\`))
	return big || listed(limitFunctions+"underbrace overbrace ", token)
}

// symbol converts a command that is in a table.
func (p *parser) symbol(name string) string {
	if letter, ok := find(letters, name); ok {
		if first := []rune(letter)[0]; p.font == "" && !unicode.IsLower(first) {
			return tag(`mi mathvariant="normal"`, html.EscapeString(letter))
		}
		return p.styled("mi", letter)
	}
	for _, table := range []string{signs, bigSigns, brackets} {
		if sign, ok := find(table, name); ok {
			return operator(sign)
		}
	}
	if accent, ok := find(accents, name); ok {
		stretchy := boolText(strings.HasPrefix(name, "wide"))
		return tag(`mover accent="true"`, p.atom(false), tag(`mo stretchy="`+stretchy+`"`, accent))
	}
	if width, ok := find(spaces, name); ok {
		return tag(`mspace width="` + width + `"`)
	}
	if size, ok := find(sizes, strings.TrimRight(name, "lrm")); ok {
		return p.bracket(` minsize="` + size + `" maxsize="` + size + `"`)
	}
	switch {
	case listed(limitFunctions, `\`+name):
		return tag(`mo movablelimits="true" lspace="0.17em" rspace="0.17em"`, name)
	case isFunction(`\` + name):
		return tag("mi", name)
	}
	return p.fail()
}

func (p *parser) command(name string) string {
	switch name {
	case "frac", "cfrac":
		return tag("mfrac", p.atom(false), p.atom(false))
	case "dfrac", "tfrac":
		return tag(`mstyle displaystyle="`+boolText(name == "dfrac")+`"`, p.command("frac"))
	case "binom":
		return tag("mrow", tag("mo", "("), tag(`mfrac linethickness="0"`, p.atom(false), p.atom(false)), tag("mo", ")"))
	case "sqrt":
		if !p.accept("[") {
			return tag("msqrt", p.atom(false))
		}
		index := p.sequence("]")
		p.expect("]")
		return tag("mroot", p.atom(false), index)
	case "mathrm", "mathit", "mathbf", "boldsymbol", "bm", "mathsf", "mathtt", "mathbb", "mathcal", "mathscr":
		defer func(font string) { p.font = font }(p.font)
		p.font = `\` + name
		return p.atom(false)
	case "operatorname":
		p.accept("*")
		return p.command("mathrm")
	case "text", "textrm", "textnormal", "mbox":
		return tag("mtext", p.text())
	case "textbf":
		return tag(`mtext style="font-weight:bold"`, p.text())
	case "textit", "emph":
		return tag(`mtext style="font-style:italic"`, p.text())
	case "texttt":
		return tag(`mtext style="font-family:monospace"`, p.text())
	case "tag":
		return tag("mrow", p.symbol("qquad"), tag("mtext", "("+p.text()+")"))
	case "label":
		p.text()
		return tag("mrow")
	case "nonumber", "notag":
		return tag("mrow")
	case " ", "\n":
		return tag("mtext", "\u00a0")
	case "bmod", "mod":
		return tag(`mo lspace="0.28em" rspace="0.28em"`, "mod")
	case "overline":
		return tag(`mrow style="border-top:0.06em solid;padding-top:0.12em"`, p.atom(false))
	case "underline":
		return tag(`mrow style="border-bottom:0.06em solid;padding-bottom:0.12em"`, p.atom(false))
	case "boxed":
		return tag(`mrow style="border:0.06em solid;padding:0.25em"`, p.atom(false))
	case "overbrace":
		return tag("mover", p.atom(false), tag("mo", "⏞"))
	case "underbrace":
		return tag("munder", p.atom(false), tag("mo", "⏟"))
	case "overset", "stackrel":
		above := p.atom(false)
		return tag("mover", p.atom(false), above)
	case "underset":
		below := p.atom(false)
		return tag("munder", p.atom(false), below)
	case "not":
		if sign, ok := strings.CutSuffix(p.atom(false), "</mo>"); ok {
			return sign + "\u0338</mo>"
		}
		return p.fail()
	case "left":
		left, inner := p.bracket(""), p.sequence("")
		p.expect(`\right`)
		return tag("mrow", left, strings.TrimSuffix(strings.TrimPrefix(inner, "<mrow>"), "</mrow>"), p.bracket(""))
	case "middle":
		return p.bracket("")
	case "begin":
		return p.environment()
	}
	return p.symbol(name)
}

// bracket reads a delimiter that grows.
func (p *parser) bracket(attributes string) string {
	token := p.next()
	sign, ok := find(brackets, strings.TrimPrefix(token, `\`))
	switch {
	case token == ".":
		return tag("mrow")
	case len(token) == 1 && strings.Contains("()[]|/", token):
		sign = token
	case !ok || token[0] != '\\':
		return p.fail()
	}
	return tag(`mo stretchy="true" lspace="0" rspace="0"`+attributes, sign)
}

// text reads words in braces, keeping their spaces.
func (p *parser) text() string {
	p.expect("{")
	words, rest, closed := strings.Cut(p.rest, "}")
	p.rest = rest
	bare := strings.NewReplacer(`\%`, "", `\_`, "", `\&`, "", `\#`, "", `\ `, "").Replace(words)
	if !closed || strings.ContainsAny(bare, `\{$`) {
		return p.fail()
	}
	return html.EscapeString(strings.NewReplacer(`\`, "", " ", "\u00a0", "~", "\u00a0").Replace(words))
}

func (p *parser) environment() string {
	name := p.text()
	var left, right, class string
	switch strings.TrimSuffix(name, "*") {
	case "equation", "gather", "gathered":
	case "align", "aligned", "split", "eqnarray":
		class = "aligned"
	case "cases":
		left, class = "{", "left"
	case "array":
		p.text()
		class = "matrix"
	default:
		sides, ok := find(" matrix: pmatrix:() bmatrix:[] Bmatrix:{} vmatrix:|| Vmatrix:‖‖ ", name)
		if !ok {
			return p.fail()
		}
		left, right = sides[:len(sides)/2], sides[len(sides)/2:]
		class = "matrix"
	}
	body := p.table(class)
	if p.expect(`\end`); p.text() != name {
		return p.fail()
	}
	if left != "" {
		body = tag("mo", left) + body
	}
	if right != "" {
		body += tag("mo", right)
	}
	return tag("mrow", body)
}
