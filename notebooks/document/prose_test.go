package document

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

func convert(t rapid.TB, folder, source, attachments string) string {
	var out strings.Builder
	if err := newProse(folder).write(&out, source, json.RawMessage(attachments)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormulasAreFoundWhereJupyterFindsThem(t *testing.T) {
	for source, want := range map[string]string{
		"$a_1 * b_2 * c$ and $ d $":                            "a_1 * b_2 * c|d",
		"from $5 to $10, or \\$x\\$":                           "",
		"`$a$` and\n```\n$$\nb\n$$\n```":                       "",
		"costs $10, and `$a$`":                                 "",
		"a $x +\ny$ b":                                         "x +\ny",
		"$$\na\n- b\n=\nc\n$$\nthen $d$":                       "a\n- b\n=\nc|d",
		"so $$a\n$$ and $$b$$":                                 "a|b",
		"$$a$$ and $$b$$":                                      "a|b",
		"- item\n  $$\n  a\n  $$\n- $b$":                       "a|b",
		"> $$\n> a\n> $$":                                      "a",
		"\\begin{align}\na &amp; b \\\\\n+ c\n\\end{align}\nx": "\\begin{align}\na &amp; b \\\\\n+ c\n\\end{align}",
		"\\begin{matrix}a\\end{matrix}\n$b$":                   "\\begin{matrix}a\\end{matrix}|b",
		"| $a$ | $b$ |\n|---|---|\n| $c$ | 1 |":                "a|b|c",
		"| $P(a|b)$ | n |\n|---|---|\n| $c$ | $|d|$ |":         "P(a|b)|c||d|",
		"$$ never closed\n\n$a$":                               "a",
	} {
		var found []string
		page := convert(t, "", source, "")
		for _, match := range regexp.MustCompile(`(?s)<annotation[^>]*>(.*?)<`).FindAllStringSubmatch(page, -1) {
			found = append(found, html.UnescapeString(match[1]))
		}
		if got := strings.Join(found, "|"); got != want {
			t.Errorf("%q holds the formulas %q, not %q:\n%s", source, got, want, page)
		}
	}
}

func TestMarkdown(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"my plot.png", "notes.txt"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte("abc"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for source, want := range map[string]string{
		`$\unknown{x} < 1$`:                            `<code>$\unknown{x} &lt; 1$</code>`,
		"$$\na\n$$ after":                              "after",
		"\\begin{matrix}a\\end{matrix} after":          "after",
		"![a](my%20plot.png)":                          `<img src="data:image/png;base64,YWJj" alt="a"/>`,
		`<img src="my plot.png" width="9">`:            `<img src="data:image/png;base64,YWJj" width="9"/>`,
		"![a](attachment:b.png)":                       `<img src="data:image/png;base64,ZGVm" alt="a"/>`,
		"![a](notes.txt)":                              "[image not found: notes.txt]",
		"![a](https://example.org/a.png)":              `<a href="https://example.org/a.png">[image: a]</a>`,
		"H<sub>2</sub>O and List<T>":                   "H<sub>2</sub>O and List&lt;T&gt;",
		"<script>run()</script>":                       "&lt;script&gt;run()&lt;/script&gt;",
		"![a](attachment:c%20d.png)":                   `<img src="data:image/png;base64,Z2hp" alt="a"/>`,
		"| $P(a|b)$ | n |\n|---|---|\n| $|x|$ | 17 |":  "<td>17</td>",
		"| cost ($) | fee ($) |\n|---|---|\n| 1 | 2 |": "<th>fee ($)</th>",
		`<b onclick="run()">x</b>`:                     "<b>x</b>",
		"[x](javascript:run())":                        "<a>x</a>",
	} {
		const attachments = `{"b.png": {"image/png": "ZGVm"}, "c%20d.png": {"image/png": "Z2hp"}}`
		if page := convert(t, folder, source, attachments); !strings.Contains(page, want) {
			t.Errorf("%s gave\n%s\nwithout %s", source, page, want)
		}
	}
}

func TestAnyMarkdownKeepsItsLastWordAndRunsNothing(t *testing.T) {
	pieces := []string{
		"$", "$$", "\n", "\n\n", " ", "\t", "x", "\\", `\begin{a}`, `\end{a}`, `\begin{`, "{", "}",
		"> ", "- ", "|", "`", "*", "é", "<script>", "</div>", "<math>", "<mtext>",
	}
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 14).Draw(t, "pieces"), "") + " last"
		if page := convert(t, "", source, ""); !strings.Contains(page, "last") || strings.Contains(page, "<script") {
			t.Fatalf("%q gave %s", source, page)
		}
	})
}
