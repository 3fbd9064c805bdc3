package mathml

import (
	"encoding/xml"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// outline writes markup as name(children), without attributes, rows or spaces.
func outline(markup string) string {
	for _, step := range [][2]string{
		{`<annotation.*|</?(math|semantics|mrow|mspace|mstyle)\b[^>]*>`, ""},
		{`<m(i|n|o|text)\b[^>]*>([^<]*)</\w+>`, "$2 "},
		{`<(\w+)[^>]*>`, "$1[ "},
		{`</\w+>`, "] "},
	} {
		markup = regexp.MustCompile(step[0]).ReplaceAllString(markup, step[1])
	}
	return strings.TrimSpace(markup)
}

// The structures are those that The TeXbook gives these formulas.
func TestStructure(t *testing.T) {
	for tex, want := range map[string]string{
		`x^23.5`:                                 "msup[ x 2 ] 3.5",
		`x^a_b`:                                  "msubsup[ x b a ]",
		`\frac12 - 0.25`:                         "mfrac[ 1 2 ] − 0.25",
		`\sqrt[3]{a} \sqrt b`:                    "mroot[ a 3 ] msqrt[ b ]",
		`\sum_{i=1}^N \int_0^1`:                  "munderover[ ∑ i = 1 N ] msubsup[ ∫ 0 1 ]",
		`f''_k`:                                  "msubsup[ f k ′′ ]",
		`\mathrm{LR}(x) < \Phi`:                  "LR ( x ) &lt; Φ",
		`\mathbb{R}\mathbb E\mathcal{LN}`:        "ℝ 𝔼 ℒ 𝒩",
		`\hat\theta \not= 5\%`:                   "mover[ θ ^ ] =\u0338 5 %",
		`\left\{ a \middle| b \right.`:           "{ a | b",
		`\text{if } x % remark`:                  "if\u00a0 x",
		`\overset{a}{b} \log_2 n \max_k`:         "mover[ b a ] msub[ log 2 ] n munder[ max k ]",
		`\begin{pmatrix}a&b\\c&d\\\end{pmatrix}`: "( mtable[ mtr[ mtd[ a ] mtd[ b ] ] mtr[ mtd[ c ] mtd[ d ] ] ] )",
	} {
		if markup, ok := Convert(tex, false); !ok || outline(markup) != want {
			t.Errorf("%s gave %q, not %q", tex, outline(markup), want)
		}
	}
}

func TestWhatIsNotUnderstoodIsRefused(t *testing.T) {
	for _, tex := range []string{
		`\foo`, `{a`, `a}`, `x^`, `x^a^b`, `\frac{a}`, `\left(a`, `\begin{matrix}a\end{cases}`, `\`,
		strings.Repeat("{", 100_000),
	} {
		if markup, ok := Convert(tex, true); ok {
			t.Errorf("%.20s gave %s", tex, markup)
		}
	}
}

func TestAnyFormulaIsWellFormedOrRefused(t *testing.T) {
	pieces := strings.Fields(`{ } ^ _ & \\ [ ] < > " ' x 1 . é ٣ % \ \frac \sqrt \left \right ( \text \not \big ` +
		`\rm \mathbb \begin{cases} \end{cases} \displaystyle \sum \limits \&`)
	rapid.Check(t, func(t *rapid.T) {
		gap := rapid.SampledFrom([]string{"", " "}).Draw(t, "gap")
		tex := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 7).Draw(t, "pieces"), gap)
		if markup, ok := Convert(tex, true); ok && xml.Unmarshal([]byte(markup), new(struct{})) != nil {
			t.Fatalf("%s gave %s", tex, markup)
		}
	})
}
