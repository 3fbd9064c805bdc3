package document

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// summary lists a script's cells as type, tags and source, or gives its error.
func summary(name, content string) string {
	d, err := Parse(name, []byte(content))
	if err != nil {
		return err.Error()
	}
	var cells []string
	for _, c := range d.Cells {
		cells = append(cells, fmt.Sprint(c.Type, lookup[[]string](c.metadata, "tags"), c.Source))
	}
	return strings.Join(cells, "|")
}

// What jupytext itself writes is tested against it, in cmd/cadxlab.
func TestScriptsAsPeopleTypeThem(t *testing.T) {
	for script, want := range map[string]string{
		"":                                  "",
		"a\nb\n":                            "code[]a\nb",
		"#!/usr/bin/env -S cadxlab run\na":  "code[]a",
		"a\n//%%\nb\n  // %% Title\nc":      "code[]a|code[]b|code[]c",
		"// %% tags=['parameters']\na":      "code[parameters]a",
		"// %% tags = [parameters, b]\na":   "code[parameters b]a",
		"// %% tags=\"parameters\"\na":      "code[parameters]a",
		"// %%tags=[\"parameters\"]\na":     "code[parameters]a",
		"// %% {\"tags\": [\"a\"]}\nb":      "code[a]b",
		"// %% n=1 run tags=[\"a k=1\"]\nb": "code[a k=1]b",
		"// %% [md]\n//a\n\n//  b":          "markdown[]a\n\n b",
		"// %%[Markdown]\n// a":             "markdown[]a",
		"s := `\n// %%\n// %time\n`":        "code[]s := `\n// %%\n// %time\n`",
		"/*\n// %%\n*/ '`'\n// %%\n\"`\"":   "code[]/*\n// %%\n*/ '`'|code[]\"`\"",
		"// %d is a count\n// %time\na":     "code[]// %d is a count\n%time\na",
		"// ---\n// A title\n// ---\na":     "code[]// ---\n// A title\n// ---\na",
		"// %% [markdown]\n// a\nb := 1": "cannot read a.go: line 3 is not a comment, but is in a markdown cell; " +
			"start it with //, or start a code cell before it with // %%",
		"a := \"Gr\xf6\xdfe\"": "cannot read a.go: it is not UTF-8 text; save it with that encoding",
	} {
		if got := summary("a.go", script); got != want {
			t.Errorf("%q gave %q, not %q", script, got, want)
		}
	}
}

func TestEncodingsAndLineEndsChangeNothing(t *testing.T) {
	for name, clean := range map[string]string{
		"a.go": "// %% [markdown]\n// Größe\n\n// %% tags=[\"parameters\"]\nn := 1\n",
		"a.ipynb": "{\"nbformat\": 4, \"cells\": [\n{\"cell_type\": \"markdown\", \"source\": \"Größe\"},\n" +
			"{\"cell_type\": \"code\", \"source\": [\"n :=\", \" 1\"], \"metadata\": {\"tags\": [\"parameters\"]}}]}",
	} {
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		windows, mac := strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r")
		for _, variant := range []string{clean, "\uFEFF" + clean, wide, windows, mac} {
			if got := summary(name, variant); got != "markdown[]Größe|code[parameters]n := 1" {
				t.Errorf("%q gave %q", variant, got)
			}
		}
	}
}

func TestDamagedNotebooks(t *testing.T) {
	for content, want := range map[string]string{
		"":                                  "damaged at line 1",
		"{\n\"cells\": [\n<<<<<<< HEAD":     "damaged at line 3",
		"[]":                                "the file cannot be a JSON array",
		"{}":                                `no "nbformat"`,
		`{"nbformat": 3, "worksheets": []}`: "format 3",
		`{"nbformat": 5, "cells": []}`:      "format 5",
		`{"nbformat": 4, "cells": [{}]}`:    "cell 1 has the unknown type",
	} {
		if got := summary("a.ipynb", content); !strings.Contains(got, want) {
			t.Errorf("%q gave %q, not %q", content, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("// ---\n// jupyter:\n//   a: 1\n// ---\n\n// %% T [markdown] tags=[\"a\"] k={}\n" +
		"// # $x$\n// $$\n// \\frac ab\n// $$\n\n// %% {\"a\": 1}\n// %time\n`\n`")
	f.Fuzz(func(t *testing.T, script string) {
		d, err := Parse("a.go", []byte(script))
		if err != nil {
			return
		}
		notebook, err := d.Notebook()
		if err != nil {
			t.Fatal(err)
		}
		if got, want := summary("a.ipynb", string(notebook)), summary("a.go", script); got != want {
			t.Errorf("the notebook holds %q, and the script %q", got, want)
		}
		if _, err := d.Report(); err != nil {
			t.Error(err)
		}
	})
}
