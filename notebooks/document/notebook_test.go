package document

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestPythonsNumbersAreNoDamage(t *testing.T) {
	const notebook = `{"nbformat": 4, "nbformat_minor": 5,
		"metadata": {"papermill": {"parameters": {"low": -Infinity, "high": Infinity, "none": NaN}}},
		"cells": [{"cell_type": "code", "metadata": {}, "source": "x := \"Infinity\" // NaN \\"}]}`
	d, err := Parse("a.ipynb", []byte(notebook))
	if err != nil {
		t.Fatal(err)
	}
	if got := d.Cells[0].Source; got != `x := "Infinity" // NaN \` {
		t.Errorf("the cell is %s", got)
	}
	written, err := d.Notebook()
	if err != nil || !json.Valid(written) || !strings.Contains(string(written), `"low": -1e999`) {
		t.Errorf("got %v and\n%s", err, written)
	}
}
