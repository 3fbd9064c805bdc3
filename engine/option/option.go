// Package option tells a number that was set to 0 from one that was left out.
//
// In Go, a field of an options struct that is left out is 0, and the engine then
// uses its default. Where 0 is itself a useful value, the field accepts [Zero].
//
// A cell needs no such spelling, because the session sees which fields it sets.
// The struct tag "zero" says what happens when a cell sets a numeric field to 0:
//
//	no tag           the cell fails, and the message quotes the field's comment
//	zero:"ok"        0 is stored: the default is 0, or the comment says what 0 means
//	zero:"honoured"  Zero is stored, and the engine must read the field with Or
//
// A field named Seed needs no tag. The rule holds for options structs, and for
// every other struct that cells can name but that no verb returns.
package option

import "math"

// Zero stands for a true 0 in a field whose own 0 means its default.
const Zero = math.MinInt32

// Or returns a field's value: byDefault if it was left out, and 0 if it is Zero.
func Or[T ~int | ~int64 | ~float64](field, byDefault T) T {
	switch field {
	case 0:
		return byDefault
	case Zero:
		return 0
	}
	return field
}
