package table

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	thrift "github.com/parquet-go/parquet-go/format"

	"github.com/cadxlab/cadxlab/engine/column"
)

func logicalType(t parquet.Type) thrift.LogicalTypeValue {
	if logical := t.LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

func isInteger(t parquet.Type) bool {
	_, isInt := logicalType(t).(*thrift.IntType)
	return isInt || logicalType(t) == nil
}

func isUnsigned(t parquet.Type) bool {
	integer, isInt := logicalType(t).(*thrift.IntType)
	return isInt && !integer.IsSigned
}

// numberReader returns nil for a type that is read as text.
func numberReader(t parquet.Type) func(parquet.Value) float64 {
	switch logical := logicalType(t).(type) {
	case *thrift.DecimalType:
		return func(v parquet.Value) float64 { return decimal(v, logical.Scale) }
	case *thrift.Float16Type:
		return func(v parquet.Value) float64 { return halfFloat(binary.LittleEndian.Uint16(v.ByteArray())) }
	case *thrift.NullType:
		return func(parquet.Value) float64 { return math.NaN() }
	case *thrift.DateType, *thrift.TimeType, *thrift.TimestampType:
		return nil
	}
	switch kind := t.Kind(); {
	case kind == parquet.Boolean:
		return func(v parquet.Value) float64 { return column.Indicator(v.Boolean()) }
	case kind == parquet.Int32 && isUnsigned(t):
		return func(v parquet.Value) float64 { return float64(v.Uint32()) }
	case kind == parquet.Int32:
		return func(v parquet.Value) float64 { return float64(v.Int32()) }
	case kind == parquet.Int64 && isUnsigned(t):
		return func(v parquet.Value) float64 { return float64(v.Uint64()) }
	case kind == parquet.Int64:
		return func(v parquet.Value) float64 { return float64(v.Int64()) }
	case kind == parquet.Float:
		return func(v parquet.Value) float64 { return float64(v.Float()) }
	case kind == parquet.Double:
		return parquet.Value.Double
	}
	return nil
}

func integerSpeller(t parquet.Type) func(parquet.Value) string {
	if isUnsigned(t) {
		return func(v parquet.Value) string { return strconv.FormatUint(v.Uint64(), 10) }
	}
	return func(v parquet.Value) string { return strconv.FormatInt(v.Int64(), 10) }
}

// decimal reads an integer, or big-endian two's complement, over a power of ten. It rounds once.
func decimal(v parquet.Value, scale int32) float64 {
	unscaled := new(big.Int)
	switch v.Kind() {
	case parquet.Int32:
		unscaled.SetInt64(int64(v.Int32()))
	case parquet.Int64:
		unscaled.SetInt64(v.Int64())
	default:
		digits := v.ByteArray()
		if unscaled.SetBytes(digits); len(digits) > 0 && digits[0] >= 0x80 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
		}
	}
	x, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", unscaled, -scale), 64) // out of range is infinite
	return x
}

// halfFloat reads IEEE 754's binary16.
func halfFloat(bits uint16) float64 {
	sign := 1 - 2*float64(bits>>15)
	exponent, fraction := int(bits>>10&0x1f), float64(bits&0x3ff)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 0x1f:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// textReader writes dates and times as a workbook's are written, with instants in UTC.
// Other text lasts only as long as its page.
func textReader(t parquet.Type) func(parquet.Value) string {
	const secondsPerDay, julianDayOf1970 = 24 * 60 * 60, 2440588
	switch logical := logicalType(t).(type) {
	case *thrift.DateType:
		return func(v parquet.Value) string { return spellMoment(time.Unix(int64(v.Int32())*secondsPerDay, 0)) }
	case *thrift.TimestampType:
		perSecond := ticksPerSecond(logical.Unit)
		return func(v parquet.Value) string { return spellMoment(time.Unix(v.Int64()/perSecond, 0)) }
	case *thrift.TimeType:
		perSecond := ticksPerSecond(logical.Unit)
		return func(v parquet.Value) string { return time.Unix(v.Int64()/perSecond, 0).UTC().Format(time.TimeOnly) }
	case *thrift.UUIDType:
		return func(v parquet.Value) string {
			digits := hex.EncodeToString(v.ByteArray())
			return fmt.Sprintf("%s-%s-%s-%s-%s", digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:])
		}
	}
	if t.Kind() == parquet.Int96 { // Spark's timestamps: nanoseconds of the day, then the Julian day
		return func(v parquet.Value) string {
			words := v.Int96()
			nanoseconds := int64(words[1])<<32 | int64(words[0])
			return spellMoment(time.Unix((int64(words[2])-julianDayOf1970)*secondsPerDay, nanoseconds))
		}
	}
	return func(v parquet.Value) string { return view(v.ByteArray()) }
}

func ticksPerSecond(unit thrift.TimeUnit) int64 {
	switch unit.Value.(type) {
	case *thrift.MilliSeconds:
		return 1e3
	case *thrift.MicroSeconds:
		return 1e6
	}
	return 1e9
}

// typedText reads text as the cells of a CSV file are read: tidied, and as numbers or missing values where they are.
func typedText(text *column.Coded) (column.Column, error) {
	var layout Layout
	isValid := true
	const longestMissing = len("#N/A")
	if isUnusual := anyNeedsCare(text.Joined()); isUnusual || text.Shortest() <= longestMissing {
		text = text.Map(func(cell string) string {
			if isUnusual && needsCare(cell) {
				isValid = isValid && utf8.ValidString(cell)
				cell = tidy(cell)
			}
			if len(cell) <= longestMissing && layout.isMissing(cell) {
				return ""
			}
			return cell
		})
	}
	c := column.Column{Kind: column.TextKind, Coded: text}
	if !isValid {
		return c, errNested
	}
	if !text.AnyValue(isPlainNumber) {
		return c, nil
	}
	c.Numbers = text.Numbers(plainNumber)
	if c = column.Retype(c); !c.HasText() && tellsApart(text, c.Numbers) {
		c.Coded = text
	}
	return c, nil
}

// plainNumber reads a cell that is one number, with a point for any decimal mark. Other text gives NaN.
func plainNumber(cell string) float64 {
	if value, end, f := (notation{point: true}).scan(cell, 0); f != 0 && end == len(cell) {
		return value
	}
	return math.NaN()
}

func isPlainNumber(cell string) bool { return cell[0] <= '9' && !math.IsNaN(plainNumber(cell)) }
