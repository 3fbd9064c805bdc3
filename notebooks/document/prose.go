package document

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	markdown "github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	markdownHTML "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// What is kept of the HTML in Markdown. Any other element shows as typed.
const (
	keptElements = " a abbr b blockquote br caption center cite code dd del details div dl dt em figcaption" +
		" figure h1 h2 h3 h4 h5 h6 hr i img input ins kbd li mark ol p pre q s small span strong sub" +
		" summary sup table tbody td tfoot th thead tr u ul var math annotation mfrac mi mn mo mover" +
		" mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover" +
		" semantics "
	keptAttributes = " align alt checked class colspan disabled height href id open rowspan src start style title" +
		" type width accent accentunder display displaystyle encoding linethickness lspace mathvariant" +
		" maxsize minsize movablelimits rspace stretchy "
)

// prose turns Markdown into HTML that is safe and needs no other file.
type prose struct {
	markdown goldmark.Markdown
	ids      parser.IDs // shared, so that headings differ across cells
	folder   string     // where images are looked for
	title    string     // the first top heading
}

func newProse(folder string) *prose {
	return &prose{folder: folder, ids: parser.NewContext().IDs(), markdown: goldmark.New(
		goldmark.WithExtensions(markdown.GFM, formulas{}),
		goldmark.WithParserOptions(parser.WithAutoHeadingID()),
		goldmark.WithRendererOptions(markdownHTML.WithUnsafe()), // clean removes what is unsafe
	)}
}

func (p *prose) write(w io.Writer, source string, attachments json.RawMessage) error {
	var converted bytes.Buffer
	withIDs := parser.WithContext(parser.NewContext(parser.WithIDs(p.ids)))
	if err := p.markdown.Convert([]byte(source), &converted, withIDs); err != nil {
		return err
	}
	root := element(atom.Div, "class", "prose")
	nodes, err := html.ParseFragment(quoteForeignTags(unmaskBars(converted.String())), root)
	if err != nil {
		return err
	}
	for _, node := range nodes {
		root.AppendChild(node)
	}
	var attached map[string]map[string]multiline
	_ = json.Unmarshal(attachments, &attached) // an image that is not found says so
	p.clean(root, attached)
	return html.Render(w, root)
}

// quoteForeignTags turns the tags of elements that are not kept into text, before
// the parser can change their case or swallow them.
func quoteForeignTags(markup string) io.Reader {
	var out bytes.Buffer
	for tokens := html.NewTokenizer(strings.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		typed := string(tokens.Raw())
		if name, _ := tokens.TagName(); name != nil && !kept(string(name)) {
			typed = html.EscapeString(typed)
			tokens.NextIsNotRawText()
		}
		out.WriteString(typed)
	}
	return &out
}

func kept(element string) bool { return strings.Contains(keptElements, " "+element+" ") }

func element(name atom.Atom, attribute, value string) *html.Node {
	attributes := []html.Attribute{{Key: attribute, Val: value}}
	return &html.Node{Type: html.ElementNode, DataAtom: name, Data: name.String(), Attr: attributes}
}

func attribute(n *html.Node, key string) *html.Attribute {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		return &n.Attr[i]
	}
	return new(html.Attribute)
}

func (p *prose) clean(parent *html.Node, attached map[string]map[string]multiline) {
	for _, n := range slices.Collect(parent.ChildNodes()) {
		if n.Type == html.CommentNode {
			parent.RemoveChild(n)
		}
		if n.Type != html.ElementNode {
			continue
		}
		p.clean(n, attached)
		if !kept(n.Data) { // one that the parser made up, or read otherwise than the tokenizer
			n.Data, n.DataAtom = "span", atom.Span
			n.Namespace, n.Attr = "", nil
		}
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool {
			unsafe := a.Key == "href" && !safeLink(a.Val) || a.Key == "src" && n.DataAtom != atom.Img
			return unsafe || !strings.Contains(keptAttributes, " "+a.Key+" ")
		})
		switch n.DataAtom {
		case atom.Img:
			p.embed(n, attached)
		case atom.Table:
			scroller := element(atom.Div, "class", "table")
			parent.InsertBefore(scroller, n)
			parent.RemoveChild(n)
			scroller.AppendChild(n)
		case atom.H1:
			p.title = cmp.Or(p.title, textOf(n))
		}
	}
}

func textOf(n *html.Node) (text string) {
	for d := range n.Descendants() {
		if d.Type == html.TextNode && d.Parent.Data != "annotation" {
			text += d.Data
		}
	}
	return text
}

func safeLink(link string) bool {
	u, err := url.Parse(link)
	return err == nil && slices.Contains([]string{"", "http", "https", "mailto"}, u.Scheme)
}
