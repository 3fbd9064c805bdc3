package onnx

import (
	"encoding/binary"
	"math"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
)

// A message is an encoded protocol buffer. The numbers of its fields, here and below,
// are those of onnx.proto.
type message []byte

func (m message) bytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) text(field protowire.Number, value string) message {
	return protowire.AppendString(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) number(field protowire.Number, value int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

// The types of a tensor's elements.
const (
	typeFloat  = 1
	typeInt64  = 7
	typeString = 8
	typeDouble = 11
)

// tensor returns a TensorProto of a slice of fixed-size numbers.
func tensor[T float32 | float64 | int64](values []T, shape ...int) (m message) {
	const dims, dataType, rawData = 1, 2, 9
	for _, size := range shape {
		m = m.number(dims, size)
	}
	switch any(values).(type) {
	case []float32:
		m = m.number(dataType, typeFloat)
	case []float64:
		m = m.number(dataType, typeDouble)
	default:
		m = m.number(dataType, typeInt64)
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, values) // these types always encode
	return m.bytes(rawData, raw)
}

// An attribute is an AttributeProto: a name, a type, and a value in that type's field.
type attribute message

func newAttribute(name string, kind int) message {
	const nameField, typeField = 1, 20
	return message(nil).text(nameField, name).number(typeField, kind)
}

func intAttribute(name string, value int) attribute {
	const kind, field = 2, 3
	return attribute(newAttribute(name, kind).number(field, value))
}

func tensorAttribute(name string, values []float64) attribute {
	const kind, field = 4, 5
	return attribute(newAttribute(name, kind).bytes(field, tensor(values, len(values))))
}

func intsAttribute(name string, values ...int) attribute {
	const kind, field = 7, 8
	m := newAttribute(name, kind)
	for _, value := range values {
		m = m.number(field, value)
	}
	return attribute(m)
}

func textsAttribute(name string, values []string) attribute {
	const kind, field = 8, 9
	m := newAttribute(name, kind)
	for _, value := range values {
		m = m.text(field, value)
	}
	return attribute(m)
}

// A value is the name of a tensor in a graph.
type value string

// A graph is a GraphProto that is being written.
type graph struct {
	message
	values int
	inputs map[value]bool
}

const (
	graphNode        = 1
	graphName        = 2
	graphInitializer = 5
	graphInput       = 11
	graphOutput      = 12
)

func (g *graph) newValue() value {
	g.values++
	return value("cadxlab/" + strconv.Itoa(g.values))
}

// declare adds an input or an output that has any number of rows, and then the given sizes.
func (g *graph) declare(field protowire.Number, name value, elements int, sizes ...int) {
	const dim, dimValue, dimParam = 1, 1, 2
	shape := message(nil).bytes(dim, message(nil).text(dimParam, "rows"))
	for _, size := range sizes {
		shape = shape.bytes(dim, message(nil).number(dimValue, size))
	}
	const elemType, shapeField, tensorType = 1, 2, 1
	kind := message(nil).bytes(tensorType, message(nil).number(elemType, elements).bytes(shapeField, shape))
	const nameField, typeField = 1, 2
	g.message = g.bytes(field, message(nil).text(nameField, string(name)).bytes(typeField, kind))
}

// constant adds a tensor.
func (g *graph) constant(t message) value {
	const nameField = 8
	name := g.newValue()
	g.message = g.bytes(graphInitializer, t.text(nameField, string(name)))
	return name
}

func (g *graph) scalar(x float64) value { return g.constant(tensor([]float64{x})) }

// vector adds a constant of n numbers.
func (g *graph) vector(n int, at func(i int) float64) value {
	values := make([]float64, n)
	for i := range values {
		values[i] = at(i)
	}
	return g.constant(tensor(values, n))
}

// A node is an operator with its inputs and attributes.
type node struct {
	domain, operator string
	inputs           []value
	attributes       []attribute
	output           value // by default a new name
}

// machineLearning is the domain of the operators for trees and labels.
const machineLearning = "ai.onnx.ml"

func (g *graph) add(n node) value {
	const input, output, opType, attributeField, domain = 1, 2, 4, 5, 7
	if n.output == "" {
		n.output = g.newValue()
	}
	var m message
	for _, v := range n.inputs {
		m = m.text(input, string(v))
	}
	m = m.text(output, string(n.output)).text(opType, n.operator)
	for _, a := range n.attributes {
		m = m.bytes(attributeField, a)
	}
	g.message = g.bytes(graphNode, m.text(domain, n.domain))
	return n.output
}

// op adds a standard operator that needs no attribute.
func (g *graph) op(operator string, inputs ...value) value {
	return g.add(node{operator: operator, inputs: inputs})
}

// with adds a standard operator that has attributes.
func (g *graph) with(operator string, attributes []attribute, inputs ...value) value {
	return g.add(node{operator: operator, inputs: inputs, attributes: attributes})
}

func axis(number int) []attribute { return []attribute{intAttribute("axis", number)} }

func (g *graph) double(x value) value {
	return g.with("Cast", []attribute{intAttribute("to", typeDouble)}, x)
}

// columns returns some of a matrix's.
func (g *graph) columns(x value, positions []int) value {
	indices := make([]int64, len(positions))
	for i, position := range positions {
		indices[i] = int64(position)
	}
	return g.with("Gather", axis(1), x, g.constant(tensor(indices, len(indices))))
}

// wherePresent returns one value where x is a number, and another where it is NaN.
func (g *graph) wherePresent(x, present, missing value) value {
	return g.op("Where", g.op("Equal", x, x), present, missing)
}

func (g *graph) clamp(x, low, high value) value { return g.op("Min", g.op("Max", x, low), high) }

// maxBytes is the most that a protocol buffer can hold.
const maxBytes = math.MaxInt32

// file returns the ModelProto.
func (g *graph) file(metadata [][2]string) []byte {
	const irVersion, producerName, graphField, opsetImport, metadataProps = 1, 2, 7, 8, 14
	const first, second = 1, 2 // the fields of an operator set and of a metadata entry
	m := message(nil).number(irVersion, 8).text(producerName, "cadxlab")
	m = m.bytes(graphField, g.text(graphName, "classifier"))
	m = m.bytes(opsetImport, message(nil).text(first, "").number(second, 15))
	m = m.bytes(opsetImport, message(nil).text(first, machineLearning).number(second, 3))
	for _, entry := range metadata {
		m = m.bytes(metadataProps, message(nil).text(first, entry[0]).text(second, entry[1]))
	}
	return m
}
