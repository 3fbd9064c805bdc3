package mlp

import (
	"github.com/cadxlab/cadxlab/engine/data"
)

// SpreadRows returns all rows or, of more, at most limit: evenly spaced within
// each class, and as evenly shared among the classes as their sizes allow.
func SpreadRows(d *data.Dataset, limit int) []int {
	counts := d.Counts()
	quotas := make([]int, len(counts))
	for left := min(limit, d.Len()); left > 0; {
		for k := range quotas {
			if left > 0 && quotas[k] < counts[k] {
				quotas[k]++
				left--
			}
		}
	}
	var rows []int
	credit := make([]int, len(counts))
	for i, k := range d.Parts().Truth {
		credit[k] += quotas[k] // systematic sampling, at the rate quota/count
		if credit[k] >= counts[k] {
			credit[k] -= counts[k]
			rows = append(rows, i)
		}
	}
	return rows
}
