package document

import (
	"bytes"
	"html"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/cadxlab/cadxlab/notebooks/internal/mathml"
)

// formulas teaches goldmark the TeX that Jupyter typesets: $x$, $$x$$ and
// \begin{...}. Markdown's own marks mean nothing inside them.
type formulas struct{}

func (formulas) Extend(m goldmark.Markdown) {
	const early = 50
	m.Parser().AddOptions(
		parser.WithInlineParsers(util.Prioritized(inlineFormulas{}, early)),
		parser.WithBlockParsers(util.Prioritized(blockFormulas{}, early)),
		parser.WithParagraphTransformers(util.Prioritized(tableFormulas{}, early)),
	)
	m.Renderer().AddOptions(renderer.WithNodeRenderers(util.Prioritized(formulas{}, early)))
}

// RegisterFuncs borrows the kind of goldmark's literal strings, which nothing else here makes.
func (formulas) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindString, func(w util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		var err error
		switch n := n.(type) {
		case *ast.String:
			_, err = w.WriteString(typeset(string(n.Value)))
		case *formulaBlock:
			_, err = w.WriteString(typeset(string(n.typed)))
		}
		return ast.WalkContinue, err
	})
}

// typeset converts a formula with its delimiters, or shows it as typed.
func typeset(typed string) string {
	typed = unmaskBars(typed)
	tex, display := strings.TrimSpace(typed), true
	switch {
	case len(tex) >= 4 && strings.HasPrefix(tex, "$$") && strings.HasSuffix(tex, "$$"):
		tex = tex[2 : len(tex)-2]
	case len(tex) >= 2 && tex[0] == '$' && tex[len(tex)-1] == '$':
		tex, display = tex[1:len(tex)-1], false
	}
	markup, ok := mathml.Convert(tex, display)
	if !ok {
		markup = "<code>" + html.EscapeString(strings.TrimSpace(typed)) + "</code>"
	}
	if display {
		return `<span class="formula">` + markup + "</span>"
	}
	return markup
}

// maskedBar stands in for a formula's | while a table is cut into cells.
const maskedBar = "\x01"

func unmaskBars(text string) string { return strings.ReplaceAll(text, maskedBar, "|") }

// tableFormulas keeps a formula such as $P(a|b)$ in one cell. It touches only
// rows that would have too many cells, so that "| $ | $ |" stays two.
type tableFormulas struct{}

func (tableFormulas) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines := paragraph.Lines()
	row := func(i int) []byte { return bytes.Trim(reader.Source()[lines.At(i).Start:lines.At(i).Stop], " \t\r\n|") }
	bar := []byte("|")
	for rule := 1; rule < lines.Len(); rule++ {
		if len(bytes.Trim(row(rule), " \t|:-")) > 0 {
			continue
		}
		for i := rule - 1; i < lines.Len(); i++ {
			if bytes.Count(row(i), bar) > bytes.Count(row(rule), bar) {
				maskBars(row(i))
			}
		}
		return
	}
}

func maskBars(row []byte) {
	for i := 0; i < len(row); i++ {
		if row[i] == '$' {
			formula := row[i : i+formulaLength(row[i:])]
			copy(formula, bytes.ReplaceAll(formula, []byte("|"), []byte(maskedBar)))
			i += max(len(formula)-1, 0)
		}
	}
}

type inlineFormulas struct{}

func (inlineFormulas) Trigger() []byte { return []byte{'$'} }

func (inlineFormulas) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	const longest = 4000 // so that a page of lone dollar signs takes linear time
	startLine, start := block.Position()
	var rest []byte
	for line, _ := block.PeekLine(); line != nil && len(rest) < longest; line, _ = block.PeekLine() {
		rest = append(rest, line...)
		block.AdvanceLine()
	}
	block.SetPosition(startLine, start)
	length := formulaLength(rest)
	if length == 0 {
		return nil
	}
	block.Advance(length)
	return ast.NewString(rest[:length])
}

// formulaLength measures the formula that text starts with, or returns 0. The
// signs of "$5 and $10" or "$ a$" hold none, but those of "$ a $" do.
func formulaLength(text []byte) int {
	delimiter := text[:1]
	if bytes.HasPrefix(text, []byte("$$")) {
		delimiter = text[:2]
	}
	for i := len(delimiter); i < len(text); i++ {
		if text[i] == '\\' {
			i++
			continue
		}
		if text[i] == '`' { // the next sign may well be in code
			return 0
		}
		if !bytes.HasPrefix(text[i:], delimiter) {
			continue
		}
		end := i + len(delimiter)
		price := end < len(text) && unicode.IsDigit(rune(text[end]))
		if len(delimiter) == 1 && (price || util.IsSpace(text[1]) != util.IsSpace(text[i-1])) {
			return 0
		}
		return end
	}
	return 0
}

// blockFormulas reads a formula of several lines, which could otherwise be cut by
// one that looks like a list item or a heading's underline.
type blockFormulas struct{}

type formulaBlock struct {
	ast.TextBlock
	end, typed []byte
}

func (*formulaBlock) Kind() ast.NodeKind { return ast.KindString }
func (*formulaBlock) IsRaw() bool        { return true }

func (blockFormulas) Trigger() []byte             { return []byte{'$', '\\'} }
func (blockFormulas) CanInterruptParagraph() bool { return true }
func (blockFormulas) CanAcceptIndentedLine() bool { return false }

func (blockFormulas) Open(_ ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	line = bytes.TrimLeft(line, " ")
	block := &formulaBlock{typed: bytes.Clone(line)}
	if name, ok := bytes.CutPrefix(line, []byte(`\begin{`)); ok {
		name, _, _ = bytes.Cut(name, []byte("}"))
		block.end = []byte(`\end{` + string(name) + "}")
	} else if bytes.HasPrefix(line, []byte("$$")) && bytes.Count(line, []byte("$$")) == 1 {
		block.end = []byte("$$")
	}
	source := reader.Source()
	if block.end == nil || !bytes.Contains(source[segment.Stop-len(line)+2:], block.end) {
		return nil, parser.NoChildren
	}
	last := context.LastOpenedBlock().Node
	if last != nil && bytes.Count(last.Lines().Value(source), []byte("$$"))%2 == 1 {
		return nil, parser.NoChildren // a formula that began within a line is still open
	}
	reader.AdvanceToEOL()
	return block, parser.NoChildren
}

func (blockFormulas) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	block, _ := node.(*formulaBlock)
	if bytes.Contains(block.typed[2:], block.end) {
		return parser.Close
	}
	line, _ := reader.PeekLine()
	if before, _, found := bytes.Cut(line, block.end); found {
		block.typed = append(append(block.typed, before...), block.end...)
		reader.Advance(len(before) + len(block.end))
		return parser.Close
	}
	block.typed = append(block.typed, line...)
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

func (blockFormulas) Close(ast.Node, text.Reader, parser.Context) {}
