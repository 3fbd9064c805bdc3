package main

import (
	"fmt"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
)

// inCell spells a struct as a cell does, without its package.
func inCell(value any) string {
	_, literal, _ := strings.Cut(fmt.Sprintf("%#v", value), ".")
	return literal
}

// writeLabelled saves the features and then the truth, so that a peer has the same rows.
func writeLabelled(b *B, path string, d *data.Dataset) {
	var columns []frame.Column
	for _, name := range d.Names() {
		columns = append(columns, frame.Numbers(name, must(d.Column(name))))
	}
	check(frame.Save(b.Ctx, path, must(frame.New(append(columns, frame.Ints("truth", d.Truth()))...))))
}
