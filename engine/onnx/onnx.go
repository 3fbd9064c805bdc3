// Package onnx writes a trained model in the Open Neural Network Exchange format, so that
// other programs can score with it.
//
// The input "features" is float64, with a row per case and a column for each of the model's
// Names, in the features' own units. NaN is a missing value. All preprocessing is inside
// the graph. The output "probabilities" is float64, with a column for each of its Classes.
// A pipeline that harmonises has a second input, of one string per row, which is named
// after its column of scanners.
package onnx

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/model"
	"github.com/cadxlab/cadxlab/engine/pipeline"
	"github.com/cadxlab/cadxlab/engine/trees"
)

const (
	input  value = "features"
	output value = "probabilities"
)

// Encode returns a model's ONNX file. Its metadata "features" and "classes" are JSON lists of names.
func Encode(m model.Model) ([]byte, error) {
	if m == nil || len(m.Names()) == 0 {
		return nil, data.ErrUntrained
	}
	g := &graph{inputs: map[value]bool{}}
	g.declare(graphInput, input, typeDouble, len(m.Names()))
	probabilities, err := g.classifier(m, input, m.Names())
	if err != nil {
		return nil, err
	}
	g.add(node{operator: "Identity", inputs: []value{probabilities}, output: output})
	g.declare(graphOutput, output, typeDouble, len(m.Classes()))
	names, _ := json.Marshal(m.Names()) // strings always encode
	classes, _ := json.Marshal(m.Classes())
	file := g.file([][2]string{{"features", string(names)}, {"classes", string(classes)}})
	if len(file) > maxBytes {
		return nil, errors.New("the model is over the 2 GB that an ONNX file can hold; train a smaller one")
	}
	return file, nil
}

// classifier returns the probabilities for x, whose columns have the given names.
func (g *graph) classifier(c data.Classifier, x value, names []string) (value, error) {
	m, err := model.Of(c)
	if err != nil {
		return "", err
	}
	if x, err = g.narrow(x, names, m.Names()); err != nil {
		return "", err
	}
	switch m := m.(type) {
	case *classify.Linear:
		return g.linear(m, x), nil
	case *classify.Perceptron:
		return g.network(m.Parts(), x), nil
	case *bann.Network:
		return g.network(m.Parts(), x), nil
	case *trees.Ensemble:
		return g.ensemble(m.Parts(), x), nil
	case *pipeline.Model:
		if x, err = g.harmonise(m.Summary().ComBat, x); err != nil {
			return "", err
		}
	}
	if w, ok := m.(model.Wrapper); ok {
		return g.classifier(w.Inner(), x, m.Names())
	}
	return "", errors.New("only networks, linear classifiers and trees have an ONNX form; save this one as .json")
}

// narrow returns the wanted columns of x.
func (g *graph) narrow(x value, names, wanted []string) (value, error) {
	if slices.Equal(names, wanted) {
		return x, nil
	}
	positions := make([]int, len(wanted))
	for j, name := range wanted {
		positions[j] = slices.Index(names, name)
		if positions[j] < 0 {
			return "", fmt.Errorf("the classifier needs the feature %q, which the model around it lacks", name)
		}
	}
	return g.columns(x, positions), nil
}

func (g *graph) harmonise(h *pipeline.Harmonisation, x value) (value, error) {
	if h == nil || len(h.Scanners) == 0 {
		return x, nil
	}
	labels := value(h.Column)
	if labels == input || labels == output {
		return "", fmt.Errorf("the column of scanners cannot be named %q in an ONNX file; rename it", h.Column)
	}
	if !g.inputs[labels] {
		g.declare(graphInput, labels, typeString)
		g.inputs[labels] = true
	}
	// The first line, which changes nothing, is for any other scanner.
	width := len(h.Scanners[0].Scale)
	scales := slices.Repeat([]float64{1}, width)
	shifts := slices.Repeat([]float64{0}, width)
	var names []string
	var lines []int
	for at, s := range h.Scanners {
		names = append(names, s.Name)
		lines = append(lines, at+1)
		scales = append(scales, s.Scale...)
		shifts = append(shifts, s.Shift...)
	}
	line := g.add(node{
		domain: machineLearning, operator: "LabelEncoder", inputs: []value{labels},
		attributes: []attribute{
			textsAttribute("keys_strings", names),
			intsAttribute("values_int64s", lines...),
			intAttribute("default_int64", 0),
		},
	})
	scale := g.op("Gather", g.constant(tensor(scales, 1+len(names), width)), line)
	shift := g.op("Gather", g.constant(tensor(shifts, 1+len(names), width)), line)
	return g.op("Add", g.op("Mul", x, scale), shift), nil
}

// standard is data.Inputs.Standard.
func (g *graph) standard(in data.Inputs, x value) value {
	mean := g.constant(tensor(in.Mean, len(in.Mean)))
	reciprocal := g.vector(len(in.SD), func(j int) float64 {
		if in.SD[j] == 0 {
			return 0
		}
		return 1 / in.SD[j]
	})
	return g.op("Mul", g.op("Sub", g.wherePresent(x, x, mean), mean), reciprocal)
}

func (g *graph) linear(l *classify.Linear, x value) value {
	in, weights := l.Parts()
	classes := 1 + len(weights)
	matrix := make([]float64, len(weights[0])*classes) // the intercepts, then a row per feature
	for k, own := range weights {
		for j, w := range own {
			matrix[j*classes+k+1] = w
		}
	}
	slopes := g.constant(tensor(matrix[classes:], len(in.Names), classes))
	logits := g.op("Add", g.op("MatMul", g.standard(in, x), slopes), g.constant(tensor(matrix[:classes], classes)))
	return g.op("Softmax", logits)
}

// leaveRest replaces the probability of class 0 by what the other classes leave.
func (g *graph) leaveRest(probabilities value, classes int) value {
	matrix := make([]float64, classes*classes)
	ones := make([]float64, classes)
	ones[0] = 1
	for k := 1; k < classes; k++ {
		matrix[k*classes], matrix[k*classes+k] = -1, 1
	}
	others := g.op("MatMul", probabilities, g.constant(tensor(matrix, classes, classes)))
	return g.op("Add", others, g.constant(tensor(ones, classes)))
}
