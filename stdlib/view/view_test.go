package view

import (
	"encoding/base64"
	"fmt"
	"math"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/stdlib/figure"
)

func display(t *testing.T, blocks ...Block) dsl.Display {
	t.Helper()
	d, err := Page(blocks).Display()
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestDataStaysText(t *testing.T) {
	const data = `"><script>a</script> $x$ \(y\) &amp;`
	d := display(t, Heading(data), Text(data), Note(data), Code(data), Figures{{data, data}},
		Table{Header: []string{data}, Rows: [][]string{{data}}}, Chart(&figure.Chart{Title: data}), Text("\x1b[2J"))
	root, err := html.Parse(strings.NewReader(d.HTML))
	if err != nil {
		t.Fatal(err)
	}
	var text string
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			text += n.Data
		}
		if n.Data == "script" || n.Type == html.TextNode && len(n.Data) > 1 && strings.ContainsAny(n.Data, `$\`) {
			t.Errorf("a browser or MathJax would act on %q", n.Data)
		}
	}
	if got := strings.Count(text, data); got != 8 || strings.Contains(d.Text, "\x1b") {
		t.Errorf("the data is whole in %d of 8 places:\n%s\n%q", got, d.HTML, d.Text)
	}
}

// JupyterLab strips svg elements from an untrusted notebook, but keeps an img.
func TestAChartIsAnImageAndAnSVG(t *testing.T) {
	d := display(t, Chart(&figure.Chart{Title: "ROC"}), Figures{{"AUC", "0.9"}})
	image := `<img src="data:image/svg+xml;base64,` + base64.StdEncoding.EncodeToString([]byte(d.SVG))
	if !strings.HasPrefix(d.SVG, "<svg") || !strings.Contains(d.HTML, image) || strings.Contains(d.HTML, "<svg") ||
		d.Text != "Plot: ROC\nAUC  0.9" {
		t.Errorf("got %+v", d)
	}
}

func TestTables(t *testing.T) {
	var long [][]string
	for i := range 100 {
		long = append(long, []string{fmt.Sprint(i)})
	}
	for want, table := range map[string]Table{
		"name       n\n乳房       1\nGröße  −12.5\nx": {
			Header: []string{"name", "n"}, Rows: [][]string{{"乳房", "1"}, {"Größe", "−12.5"}, {"x"}},
		},
		" 0\n 1\n 2\n …\n99\n4 of 100 rows are shown.": {Rows: long, MaxRows: 4},
		"0\n1\n…\n2 of 7 rows are shown.":              {Rows: long[:2], Total: 7},
		"a  b":                                         {Header: []string{"a", "b"}},
	} {
		if got := display(t, table).Text; got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestNumbers(t *testing.T) {
	for want, v := range map[string]float64{
		"0": math.Copysign(0, -1), "1000000": 1e6, "12346": 12345.6, "0.5000": 0.5, "-3.142": -math.Pi,
		"0.001235": 0.0012346, "1.5e-07": 1.5e-7, "0.999970": 0.99997, "NaN": math.NaN(), "+Inf": math.Inf(1),
	} {
		if got := Number(v); got != want {
			t.Errorf("%v is written %s, not %s", v, got, want)
		}
	}
	if got := P(0) + " " + P(0.051234); got != "< 0.0001 0.0512" {
		t.Errorf("got %s", got)
	}
}
