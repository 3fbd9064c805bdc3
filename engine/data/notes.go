package data

import "slices"

// Notes returns what the dataset's reader decided, such as the rows that it left out.
func (d *Dataset) Notes() []string { return slices.Clone(d.parts.Notes) }
