package stdlib

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/internal/memory"
)

// numbersOf reads any slice or array of numbers, or of booleans as 0 and 1. The
// result may be the argument itself.
func numbersOf(values any) ([]float64, error) {
	if numbers, ok := values.([]float64); ok {
		return numbers, nil
	}
	list := reflect.ValueOf(frame.Underlying(values))
	if list.Kind() != reflect.Slice && list.Kind() != reflect.Array {
		return nil, fmt.Errorf("%s is not a slice of numbers, such as a []float64 or an []int", kindOf(values))
	}
	var read func(reflect.Value) float64
	switch zero := reflect.Zero(list.Type().Elem()); {
	case zero.CanFloat():
		read = reflect.Value.Float
	case zero.CanInt():
		read = func(v reflect.Value) float64 { return float64(v.Int()) }
	case zero.CanUint():
		read = func(v reflect.Value) float64 { return float64(v.Uint()) }
	case zero.Kind() == reflect.Bool:
		read = func(v reflect.Value) float64 {
			if v.Bool() {
				return 1
			}
			return 0
		}
	default:
		return nil, fmt.Errorf("%s does not hold numbers", kindOf(values))
	}
	numbers := make([]float64, list.Len())
	for i := range numbers {
		numbers[i] = read(list.Index(i))
	}
	return numbers, nil
}

// summarise puts values in a table, whose statistics the verbs share.
func summarise(
	values any,
	least int,
	statistic func(sample *frame.Frame, column string) (float64, error),
) (float64, error) {
	numbers, err := numbersOf(values)
	switch {
	case err != nil:
		return 0, err
	case len(numbers) == 0:
		return 0, errors.New("there are no values")
	case len(numbers) < least:
		return 0, fmt.Errorf("it takes at least %d values, but there is only %d", least, len(numbers))
	}
	sample, err := frame.New(frame.Numbers("value", numbers))
	if err != nil {
		return 0, err
	}
	result, err := statistic(sample, "value")
	if math.IsNaN(result) {
		if i := slices.IndexFunc(numbers, math.IsNaN); i >= 0 {
			return 0, fmt.Errorf("the value at index %d is NaN; leave such values out", i)
		}
	}
	return result, err
}

// Mean returns the mean of a slice of numbers, or the share of a []bool that is
// true. Like sd and quantile, it refuses an empty slice and a NaN.
//
//	mean([]float64{1, 2, 6})
//
//cadxlab:verb mean
func meanOf(values any) (float64, error) { return summarise(values, 1, (*frame.Frame).Mean) }

// Sd returns the sample standard deviation of a slice of numbers, with n-1 in the denominator.
//
//	sd([]float64{1, 2, 6})
//
//cadxlab:verb sd
func deviationOf(values any) (float64, error) { return summarise(values, 2, (*frame.Frame).SD) }

// Quantile returns the value below which a fraction p of a slice of numbers lies,
// interpolating between neighbours as R and numpy do.
//
//	quantile([]float64{1, 2, 6}, 0.5)
//
//cadxlab:verb quantile
func quantileOf(values any, p float64) (float64, error) {
	quantile := func(sample *frame.Frame, column string) (float64, error) { return sample.Quantile(column, p) }
	return summarise(values, 1, quantile)
}

// Linspace returns n evenly spaced numbers that start at first and end at last.
//
//	linspace(0, 1, 11)
//
//cadxlab:verb linspace
func linspace(first, last float64, n int) ([]float64, error) {
	if n < 0 {
		return nil, fmt.Errorf("the count is %d; it cannot be below zero", n)
	}
	if err := memory.Reserve(8 * float64(n)); err != nil {
		return nil, err
	}
	span := last - first
	if largest := span * float64(n); largest-largest != 0 {
		return nil, fmt.Errorf("the range from %g to %g is not finite, or too wide", first, last)
	}
	values, steps := make([]float64, n), float64(max(n-1, 1))
	for i := range values {
		values[i] = first + span*float64(i)/steps // dividing last keeps whole steps exact
	}
	if n > 1 {
		values[n-1] = last
	}
	return values, nil
}
