package bann

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A term says what the sampled network reads of one feature z, in standard units:
//
//   - the input u, which is z or, if its tails are long, a standardised asinh of it;
//   - the square of u, less what a line in u explains;
//   - if u is not z, then z too, held within its training range.
type term struct {
	Centre float64 `json:"centre"` // u = (asinh((z-Centre)/Width) - Mean) / SD
	Width  float64 `json:"width"`  // 0 where u is z
	Mean   float64 `json:"mean"`
	SD     float64 `json:"sd"`
	Level  float64 `json:"level"` // the square reads (square(u) - Level - Slope*u) / Spread
	Slope  float64 `json:"slope"`
	Spread float64 `json:"spread"`
	Low    float64 `json:"low"` // z's training range
	High   float64 `json:"high"`
}

// wild bounds standard units in new data, to keep float32 finite.
const wild = 1e9

func (t *term) input(z float64) float64 {
	z = min(max(z, -wild), wild)
	if t.Width == 0 {
		return z
	}
	return (math.Asinh((z-t.Centre)/t.Width) - t.Mean) / t.SD
}

// square is u² near the data and goes on straight beyond.
func square(u float64) float64 {
	const knee = 8
	if u = math.Abs(u); u > knee {
		return knee * (2*u - knee)
	}
	return u * u
}

// directLines returns how many lines the terms fill, the constant included.
func directLines(terms []term) int {
	lines := 1 + 2*len(terms)
	for _, t := range terms {
		if t.Width != 0 {
			lines++
		}
	}
	return lines
}

// filler lays features out as the inputs, then their squares, then the plain
// values of those that are reshaped. A missing value reads 0 on every line.
func (n *Network) filler(features [][]float64) mlp.Filler {
	if n.terms == nil {
		return mlp.Standardised(n.inputs, features)
	}
	return func(tile simd.Tile, first, rows int) {
		next := 1 + 2*len(features)
		for j, feature := range features {
			t, inputs, squares := &n.terms[j], tile.Line(1+j), tile.Line(1+len(features)+j)
			for i, x := range feature[first : first+rows] {
				u := t.input(n.inputs.Standard(j, x))
				inputs[i], squares[i] = float32(u), float32((square(u)-t.Level-t.Slope*u)/t.Spread)
				if math.IsNaN(x) {
					inputs[i], squares[i] = 0, 0
				}
			}
			if t.Width != 0 {
				for i, x := range feature[first : first+rows] {
					tile[next*simd.Stride+i] = float32(min(max(n.inputs.Standard(j, x), t.Low), t.High))
				}
				next++
			}
		}
	}
}

// learnTerms chooses each feature's term from the training rows.
func learnTerms(ctx context.Context, in data.Inputs, d *data.Dataset) ([]term, error) {
	const judged = 1024
	p, sample := data.PartsOf(d), spreadRows(d, judged)
	return parallel.Map(ctx, len(p.Features), func(_ context.Context, j int) (term, error) {
		var t term
		values := make([]float64, 0, d.Len())
		for _, x := range p.Features[j] {
			if !math.IsNaN(x) {
				z := in.Standard(j, x)
				values, t.Low, t.High = append(values, z), min(t.Low, z), max(t.High, z)
			}
		}
		byClass := make([][]float64, len(p.Classes))
		for _, i := range sample {
			if x := p.Features[j][i]; !math.IsNaN(x) {
				byClass[p.Truth[i]] = append(byClass[p.Truth[i]], in.Standard(j, x))
			}
		}
		t.chooseShape(byClass)
		t.standardise(values)
		return t, nil
	})
}

// chooseShape picks the Centre and Width under which the classes are most likely
// to be normal, unless they are nearly as likely to be so already.
func (t *term) chooseShape(byClass [][]float64) {
	const fewestLevels, gain, gainPerRow = 8, 6, 0.01
	sorted := slices.Concat(byClass...)
	slices.Sort(sorted)
	levels := slices.Compact(slices.Clone(sorted))
	if len(levels) < fewestLevels {
		return
	}
	// Distinct values set the widths, so that a common value cannot make them 0.
	median, middle := sorted[len(sorted)/2], levels[len(levels)/2]
	spread, edge := levels[len(levels)*3/4]-levels[len(levels)/4], t.Low
	if t.High-median < median-t.Low {
		edge = t.High
	}
	reach := math.Abs(middle - edge)
	best := normality(byClass, 0, 0) + gain + gainPerRow*float64(len(sorted))
	for _, c := range [][2]float64{
		{median, 2 * spread}, {median, spread}, {median, spread / 2},
		{edge, 1.5 * reach}, {edge, reach / 2}, {edge, reach / 6}, {edge, reach / 20},
	} {
		if fit := normality(byClass, c[0], c[1]); fit > best {
			best, t.Centre, t.Width = fit, c[0], c[1]
		}
	}
}

// normality is the log likelihood, but for a constant, that each class is normal
// after asinh((z-centre)/width), or as it is if width is 0.
func normality(byClass [][]float64, centre, width float64) float64 {
	const borrowed = 3 // rows' worth of the pooled variance, for the sake of tiny classes
	var fit, pooled, rows float64
	scatter := make([]float64, len(byClass))
	for k, values := range byClass {
		var m moments
		for _, z := range values {
			if width != 0 {
				z = (z - centre) / width
				root := math.Sqrt(1 + z*z)
				z, fit = math.Copysign(math.Log(math.Abs(z)+root), z), fit-math.Log(width*root)
			}
			m.add(z)
		}
		scatter[k], pooled, rows = m.scatter, pooled+m.scatter, rows+m.count
	}
	for k, values := range byClass {
		count := float64(len(values))
		fit -= count / 2 * math.Log((scatter[k]+borrowed*pooled/rows)/(count+borrowed))
	}
	return fit
}

// standardise sets the means and spreads, and overwrites the values.
func (t *term) standardise(values []float64) {
	t.SD, t.Spread = 1, 1
	if t.Low == t.High {
		return
	}
	count := float64(len(values))
	if t.Width != 0 {
		var m moments
		for i, z := range values {
			values[i] = t.input(z)
			m.add(values[i])
		}
		t.Mean, t.SD = m.mean, math.Sqrt(m.scatter/count)
		for i, u := range values {
			values[i] = (u - t.Mean) / t.SD
		}
	}
	power := 0.0
	for _, u := range values {
		q := square(u)
		t.Level, t.Slope, power = t.Level+q/count, t.Slope+q*u/count, power+q*q/count
	}
	t.Spread = math.Sqrt(max(power-t.Level*t.Level-t.Slope*t.Slope, 1))
}

// moments are a running mean and sum of squared deviations.
type moments struct{ count, mean, scatter float64 }

func (m *moments) add(x float64) {
	m.count++
	step := x - m.mean
	m.mean += step / m.count
	m.scatter += step * (x - m.mean)
}

// spreadRows returns all rows or, of more, at most limit: evenly spaced within
// each class, and as evenly shared among the classes as their sizes allow.
func spreadRows(d *data.Dataset, limit int) []int {
	counts, quotas := d.Counts(), make([]int, len(d.Counts()))
	for left := min(limit, d.Len()); left > 0; {
		for k := range quotas {
			if left > 0 && quotas[k] < counts[k] {
				quotas[k], left = quotas[k]+1, left-1
			}
		}
	}
	var rows []int
	credit := make([]int, len(counts))
	for i, k := range data.PartsOf(d).Truth {
		if credit[k] += quotas[k]; credit[k] >= counts[k] {
			credit[k] -= counts[k]
			rows = append(rows, i)
		}
	}
	return rows
}
