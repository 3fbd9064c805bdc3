//go:build avo

// Command decimals writes the vector routine that reads a run of short numbers from text.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// table returns the address of constant words.
func table(name string, n int, word func(i int) uint64) reg.Register {
	data, address := GLOBL(name, RODATA|NOPTR), GP64()
	for i := range n {
		DATA(8*i, U64(word(i)))
	}
	LEAQ(data, address)
	return address
}

func repeated(word uint64) reg.VecVirtual {
	g, v := GP64(), XMM()
	MOVQ(U64(word), g)
	VMOVQ(g, v)
	VPBROADCASTQ(v, v)
	return v
}

func spread(parameter string) reg.VecVirtual {
	g, v := GP32(), YMM()
	Load(Param(parameter), g)
	VMOVD(g, v.AsX())
	VPBROADCASTB(v.AsX(), v)
	return v
}

// equal returns a bit for each byte that two vectors share.
func equal(a Op, b, scratch reg.Register) reg.GPVirtual {
	bits := GP64()
	VPCMPEQB(a, b, scratch)
	VPMOVMSKB(scratch, bits.As32())
	return bits
}

// Where the parts of the constants start, in bytes.
const ramp, step, powers = 0, 32, 64

func constant(i int) (word uint64) {
	switch {
	case 8*i < step: // -16 to 15
		for b := range 8 {
			word |= uint64(byte(8*i+b-16)) << (8 * b)
		}
	case 8*i < step+16:
		word = math.MaxUint64
	case 8*i >= powers: // by places, and then negated
		k := i - powers/8
		word = math.Float64bits(math.Pow10(max(0, k%16-1))) | uint64(k/16)<<63
	}
	return word
}

func main() {
	const ones = 0x0101010101010101
	ConstraintExpr("amd64")
	TEXT("decimalsAVX2", NOSPLIT, "func(values *float64, shapes *uint16, most int, "+
		"text *byte, last int, separator, mark uint32) (count, read int)")
	Pragma("noescape")
	constants := table("decimalConstants", powers/8+32, constant)
	separator, mark := spread("separator"), spread("mark").AsX()
	zero, nine := repeated(ones*'0'), repeated(ones*9)
	hundredMillion := repeated(math.Float64bits(1e8))
	// The factors that join neighbouring digits, then pairs of them, then fours.
	tens := repeated(0x010a010a010a010a)
	hundreds := repeated(0x0001006400010064)
	myriads := repeated(0x0001271000012710)
	text := Load(Param("text"), GP64())
	at, count := GP64(), GP64()
	argument := func(name string) Mem { b, _ := Param(name).Resolve(); return b.Addr }
	XORQ(at, at)
	XORQ(count, count)

	// One search finds the ends of two cells, so that it is seldom waited for.
	Label("pair")
	CMPQ(at, argument("last"))
	JGT(LabelRef("done"))
	ends := equal(Mem{Base: text, Index: at, Scale: 1}, separator, YMM())
	for range 2 {
		CMPQ(count, argument("most"))
		JGE(LabelRef("done"))
		cell, size := Mem{Base: text, Index: at, Scale: 1}, GP64()
		TZCNTQ(ends, size)
		CMPQ(size, Imm(15))
		JHI(LabelRef("done"))

		// Past a sign, only one mark may stand among the digits, and not first.
		v, digits := XMM(), XMM()
		scratch, negative := XMM(), GP64()
		VMOVDQU(cell, v)
		XORL(negative.As32(), negative.As32())
		CMPB(cell, Imm('-'))
		SETEQ(negative.As8())
		VPSUBB(zero, v, digits)
		VPMINUB(nine, digits, scratch)
		others := equal(digits, scratch, scratch)
		NOTQ(others)
		BZHIQ(size, others, others)
		XORQ(negative, others)
		wrong, position := equal(mark, v, scratch), GP64()
		ANDNQ(others, wrong, wrong)
		BLSRQ(others, position)
		ORQ(position, wrong)
		JNE(LabelRef("done"))
		BTSQ(size, others)
		TZCNTQ(others, position)
		shape, places := GP64(), GP64()
		MOVQ(position, shape)
		SUBQ(negative, shape)
		JEQ(LabelRef("done"))
		MOVQ(size, places)
		SUBQ(position, places)

		// The fields of a Shape, from the highest.
		zeros, fraction := equal(zero, v, scratch), GP64()
		MOVQ(zeros, fraction)
		NOTQ(fraction)
		BZHIQ(size, fraction, fraction)
		SHRXQ(position, fraction, fraction)
		CMPQ(fraction, Imm(2)) // the mark is the lowest bit
		ADCQ(shape, shape)
		BTQ(negative, zeros)
		ADCQ(shape, shape)
		SHLQ(Imm(4), shape)
		ORQ(places, shape)
		MOVW(shape.As16(), Mem{Base: Load(Param("shapes"), GP64()), Index: count, Scale: 2})

		// Move the digits to the right, over the mark, and join them by pairs.
		order, decimals := XMM(), GP64()
		LEAQ(Mem{Base: places, Disp: -1}, decimals)
		ANDQ(Imm(15), decimals)
		VMOVDQU(Mem{Base: constants, Index: size, Scale: 1, Disp: ramp}, order)
		VPADDB(Mem{Base: constants, Index: decimals, Scale: 1, Disp: step}, order, order)
		VPSUBUSB(zero, v, v) // the sign becomes 0
		VPSHUFB(order, v, v)
		VPMADDUBSW(tens, v, v)
		VPMADDWD(hundreds, v, v)
		VPACKUSDW(v, v, v)
		VPMADDWD(myriads, v, v)
		VCVTDQ2PD(v, v)
		VUNPCKHPD(v, v, scratch)
		VFMADD213SD(scratch, hundredMillion, v)
		SHLQ(Imm(4), negative)
		ADDQ(negative, places)
		VDIVSD(Mem{Base: constants, Index: places, Scale: 8, Disp: powers}, v, v) // both are exact, so this rounds once
		VMOVSD(v, Mem{Base: Load(Param("values"), GP64()), Index: count, Scale: 8})

		INCQ(count)
		INCQ(size)
		ADDQ(size, at)
		SHRXQ(size, ends, ends)
	}
	JMP(LabelRef("pair"))
	Label("done")
	Store(count, Return("count"))
	Store(at, Return("read"))
	VZEROUPPER()
	RET()
	Generate()
}
