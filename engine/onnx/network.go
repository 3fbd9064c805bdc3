package onnx

import "github.com/cadxlab/cadxlab/engine/internal/mlp"

// network computes every draw at once, in tensors of draws by rows by units.
func (g *graph) network(t *mlp.Trained, x value) value {
	s := t.Shape
	z := g.standard(t.Inputs, x)
	u := g.inputsOf(t, z)
	inputs := g.wherePresent(x, u, g.scalar(0))

	// Class 0 gets weights of 0 if it has no output.
	outputWeights := func(first, count int) value {
		return g.weights(t, count, s.Classes(), func(w []float32, i, class int) float32 {
			if output := class + s.Outputs - s.Classes(); output >= 0 {
				return w[s.Output(output)+first+i]
			}
			return 0
		})
	}
	units := func(first, count int) value {
		from := func(line, lines int) value {
			return g.weights(t, lines, count, func(w []float32, i, h int) float32 {
				return w[(line+i)*s.Hidden()+first+h]
			})
		}
		return g.op("Add", g.op("MatMul", inputs, from(1, s.Inputs)), from(0, 1))
	}
	logits := outputWeights(0, 1)
	add := func(lines value, first, count int) {
		logits = g.op("Add", logits, g.op("MatMul", lines, outputWeights(first, count)))
	}
	if s.Tanh > 0 {
		add(g.op("Tanh", units(0, s.Tanh)), s.Direct, s.Tanh)
	}
	if s.Hyperbola > 0 {
		add(g.op("Sub", g.hypot(units(s.Tanh, s.Hyperbola)), g.scalar(1)), s.Direct+s.Tanh, s.Hyperbola)
	}
	if s.Direct > 1 {
		add(inputs, 1, s.Inputs)
		add(g.wherePresent(x, g.squares(t.Terms, u), g.scalar(0)), 1+s.Inputs, s.Inputs)
	}
	if reshaped := t.Reshaped(); s.Direct > 1 && reshaped != nil {
		low := g.vector(s.Inputs, func(j int) float64 { return t.Terms[j].Low })
		high := g.vector(s.Inputs, func(j int) float64 { return t.Terms[j].High })
		add(g.columns(g.clamp(z, low, high), reshaped), 1+2*s.Inputs, len(reshaped))
	}
	overDraws := []attribute{intsAttribute("axes", 0), intAttribute("keepdims", 0)}
	if t.Independent() {
		return g.leaveRest(g.op("Sigmoid", g.with("ReduceMean", overDraws, logits)), s.Classes())
	}
	return g.with("ReduceMean", overDraws, g.op("Softmax", logits))
}

// weights adds a matrix for each draw. They are stored as float32, as they are here.
func (g *graph) weights(t *mlp.Trained, rows, columns int, at func(w []float32, row, column int) float32) value {
	values := make([]float32, 0, len(t.Draws)*rows*columns)
	for _, w := range t.Draws {
		for row := range rows {
			for column := range columns {
				values = append(values, at(w, row, column))
			}
		}
	}
	return g.double(g.constant(tensor(values, len(t.Draws), rows, columns)))
}

// hypot returns sqrt(1 + x²).
func (g *graph) hypot(x value) value {
	return g.op("Sqrt", g.op("Add", g.op("Mul", x, x), g.scalar(1)))
}

// inputsOf is mlp.Reshape.Input.
func (g *graph) inputsOf(t *mlp.Trained, z value) value {
	z = g.clamp(z, g.scalar(-mlp.InputLimit), g.scalar(mlp.InputLimit))
	if t.Reshaped() == nil {
		return z
	}
	each := func(field func(mlp.Reshape) float64) value {
		return g.vector(len(t.Reshapes), func(j int) float64 { return field(t.Reshapes[j]) })
	}
	width := each(func(r mlp.Reshape) float64 { return r.Width })
	widths := g.op("Div", g.op("Sub", z, each(func(r mlp.Reshape) float64 { return r.Centre })), width)
	widths = g.clamp(widths, g.scalar(-1e50), g.scalar(1e50))
	// The operator Asinh takes only float32.
	asinh := g.op("Mul", g.op("Sign", widths), g.op("Log", g.op("Add", g.op("Abs", widths), g.hypot(widths))))
	centred := g.op("Sub", asinh, each(func(r mlp.Reshape) float64 { return r.Mean }))
	reshaped := g.op("Div", centred, each(func(r mlp.Reshape) float64 { return r.SD }))
	return g.op("Where", g.op("Equal", width, g.scalar(0)), z, reshaped)
}

// squares returns the line that an mlp.Term makes of each input's square.
func (g *graph) squares(terms []mlp.Term, u value) value {
	each := func(field func(mlp.Term) float64) value {
		return g.vector(len(terms), func(j int) float64 { return field(terms[j]) })
	}
	size := g.op("Abs", u)
	held := g.op("Min", size, g.scalar(mlp.Knee))
	square := g.op("Mul", held, g.op("Sub", g.op("Add", size, size), held))
	line := g.op("Mul", u, each(func(t mlp.Term) float64 { return t.Slope }))
	line = g.op("Add", line, each(func(t mlp.Term) float64 { return t.Level }))
	return g.op("Div", g.op("Sub", square, line), each(func(t mlp.Term) float64 { return t.Spread }))
}
