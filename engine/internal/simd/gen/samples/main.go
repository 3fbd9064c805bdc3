//go:build avo

// Command samples writes the vector routines that turn an image's stored bytes into pixels.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("amd64")
	widen("widenBytesAVX2", 1, func(from Mem, v reg.VecVirtual) { VPMOVZXBW(from, v) })
	widen("widenLittleAVX2", 2, func(from Mem, v reg.VecVirtual) { VMOVDQU(from, v) })
	widen("widenBigAVX2", 2, func(from Mem, v reg.VecVirtual) {
		high := YMM()
		VMOVDQU(from, v)
		VPSLLW(Imm(8), v, high)
		VPSRLW(Imm(8), v, v)
		VPOR(high, v, v)
	})
	field()
	values()
	wholeValues()
	Generate()
}

// each runs body at each multiple of step below n, which is one too.
func each(step uint64, body func(i reg.Register)) {
	i, n := GP64(), Load(Param("n"), GP64())
	XORQ(i, i)
	Label("step")
	body(i)
	ADDQ(Imm(step), i)
	CMPQ(i, n)
	JLT(LabelRef("step"))
	VZEROUPPER()
	RET()
}

func widen(name string, bytes uint8, load func(from Mem, v reg.VecVirtual)) {
	TEXT(name, NOSPLIT, "func(dst *uint16, src *byte, n int)")
	Pragma("noescape")
	dst, src, v := Load(Param("dst"), GP64()), Load(Param("src"), GP64()), YMM()
	each(16, func(i reg.Register) {
		load(Mem{Base: src, Index: i, Scale: bytes}, v)
		VMOVDQU(v, Mem{Base: dst, Index: i, Scale: 2})
	})
}

func field() {
	TEXT("fieldAVX2", NOSPLIT, "func(samples *uint16, shift, mask, flip uint64, n int)")
	Pragma("noescape")
	samples, shift, mask, flip, v := Load(Param("samples"), GP64()), YMM(), YMM(), YMM(), YMM()
	VMOVQ(Load(Param("shift"), GP64()), shift.AsX())
	VMOVQ(Load(Param("mask"), GP64()), mask.AsX())
	VMOVQ(Load(Param("flip"), GP64()), flip.AsX())
	VPBROADCASTW(mask.AsX(), mask)
	VPBROADCASTW(flip.AsX(), flip)
	each(16, func(i reg.Register) {
		at := Mem{Base: samples, Index: i, Scale: 2}
		VMOVDQU(at, v)
		VPSRLW(shift.AsX(), v, v)
		VPAND(mask, v, v)
		VPXOR(flip, v, v)
		VMOVDQU(v, at)
	})
}

func wholeValues() {
	TEXT("wholeValuesAVX2", NOSPLIT, "func(dst *float32, samples *uint16, offset, scale float32, n int)")
	Pragma("noescape")
	dst, samples, offset, scale := Load(Param("dst"), GP64()), Load(Param("samples"), GP64()), YMM(), YMM()
	VBROADCASTSS(Load(Param("offset"), XMM()), offset)
	VBROADCASTSS(Load(Param("scale"), XMM()), scale)
	each(16, func(i reg.Register) {
		for k := range 2 {
			v := YMM()
			VPMOVZXWD(Mem{Base: samples, Index: i, Scale: 2, Disp: 16 * k}, v)
			VCVTDQ2PS(v, v)
			VFMADD213PS(offset, scale, v)
			VMOVUPS(v, Mem{Base: dst, Index: i, Scale: 4, Disp: 32 * k})
		}
	})
}

func values() {
	TEXT("valuesAVX2", NOSPLIT, "func(dst *float32, samples *uint16, line *[2]float64, n int)")
	Pragma("noescape")
	dst, samples, line := Load(Param("dst"), GP64()), Load(Param("samples"), GP64()), Load(Param("line"), GP64())
	offset, scale := YMM(), YMM()
	VBROADCASTSD(Mem{Base: line}, offset)
	VBROADCASTSD(Mem{Base: line, Disp: 8}, scale)
	each(16, func(i reg.Register) {
		for k := range 4 {
			v := YMM()
			VPMOVZXWD(Mem{Base: samples, Index: i, Scale: 2, Disp: 8 * k}, v.AsX())
			VCVTDQ2PD(v.AsX(), v)
			VMULPD(scale, v, v)
			VADDPD(offset, v, v)
			VCVTPD2PSY(v, v.AsX())
			VMOVUPS(v.AsX(), Mem{Base: dst, Index: i, Scale: 4, Disp: 16 * k})
		}
	})
}
