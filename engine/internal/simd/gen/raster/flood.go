//go:build avo

package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These repeat package simd, which cannot be imported while its assembly is stale.
const (
	floodLevels = 512
	levelsBytes = 4 * lanes // a Levels
	windowBytes = 16        // a WindowPixel
	tallyShift  = 4         // a tally has 16 bytes
)

func broadcast(bits uint32) reg.VecVirtual {
	scalar, v := GP32(), YMM()
	MOVL(U32(bits), scalar)
	VMOVD(scalar, v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

// eachPixel runs body for the n pixels of a window, with levels moving in step.
func eachPixel(window, levels reg.Register, body func(offset reg.Register)) {
	n, offset := Load(Param("n"), GP64()), GP64()
	Label("pixel")
	MOVLQSX(Mem{Base: window}, offset)
	body(offset)
	ADDQ(Imm(windowBytes), window)
	ADDQ(Imm(levelsBytes), levels)
	DECQ(n)
	JNZ(LabelRef("pixel"))
	VZEROUPPER()
	RET()
}

func constrain() {
	TEXT("constrainAVX2", NOSPLIT, "func(dst *int32, grey *float32, window *int32, scale *float32, n int)")
	Pragma("noescape")
	dst, grey := Load(Param("dst"), GP64()), Load(Param("grey"), GP64())
	window := Load(Param("window"), GP64())
	scale := YMM()
	top := broadcast(math.Float32bits(floodLevels))
	v := YMM()
	VMOVUPS(Mem{Base: Load(Param("scale"), GP64())}, scale)
	eachPixel(window, dst, func(offset reg.Register) {
		VBROADCASTSS(Mem{Base: window, Disp: 4}, v)
		VMULPS(Mem{Base: grey, Index: offset, Scale: 4}, v, v)
		VMULPS(scale, v, v)
		VMINPS(top, v, v)
		VCVTTPS2DQ(v, v)
		VMOVDQU(v, Mem{Base: dst})
	})
}

func spread() {
	TEXT("spreadAVX2", NOSPLIT, "func(joined, limit *int32, across, down, n int) int32")
	Pragma("noescape")
	row, toLimit := Load(Param("joined"), GP64()), Load(Param("limit"), GP64())
	across, down := Load(Param("across"), GP64()), Load(Param("down"), GP64())
	n := Load(Param("n"), GP64())
	back, up := GP64(), GP64()
	rows, columns := GP64(), GP64()
	at := GP64()
	rose, last := YMM(), YMM()
	old, v := YMM(), YMM()
	SUBQ(row, toLimit)
	MOVQ(across, back)
	NEGQ(back)
	MOVQ(down, up)
	NEGQ(up)
	MOVQ(n, rows)
	VPXOR(rose, rose, rose)
	Label("row")
	MOVQ(row, at)
	MOVQ(n, columns)
	VMOVDQU(Mem{Base: at, Index: back, Scale: 1}, last)
	Label("pixel")
	VMOVDQU(Mem{Base: at}, old)
	VPMAXSD(Mem{Base: at, Index: across, Scale: 1}, old, v)
	VPMAXSD(Mem{Base: at, Index: up, Scale: 1}, v, v)
	VPMAXSD(Mem{Base: at, Index: down, Scale: 1}, v, v)
	VPMAXSD(v, last, last)
	VPMINSD(Mem{Base: at, Index: toLimit, Scale: 1}, last, last)
	VMOVDQU(last, Mem{Base: at})
	VPXOR(last, old, old)
	VPOR(old, rose, rose)
	ADDQ(across, at)
	DECQ(columns)
	JNZ(LabelRef("pixel"))
	ADDQ(down, row)
	DECQ(rows)
	JNZ(LabelRef("row"))
	result := GP32()
	XORL(result, result)
	VPTEST(rose, rose)
	SETNE(result.As8())
	Store(result, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func margins() {
	TEXT("marginsAVX2", NOSPLIT,
		"func(tallies *float32, joined *int32, gx, gy, size *float32, window *int32, down, n int)")
	Pragma("noescape")
	load := func(name string) reg.Register { return Load(Param(name), GP64()) }
	tallies, joined := load("tallies"), load("joined")
	gx, gy := load("gx"), load("gy")
	size, window := load("size"), load("window")
	down, up := load("down"), load("down")
	NEGQ(up)
	places, top := AllocLocal(2*levelsBytes), broadcast(floodLevels)
	zero, area := YMM(), broadcast(math.Float32bits(1))
	VPXOR(zero, zero, zero)
	VBLENDPS(Imm(0b0100), area, zero, area)
	eachPixel(window, joined, func(offset reg.Register) {
		own, around := YMM(), YMM()
		onMargin := YMM()
		inward, whole := YMM(), YMM()
		VMOVDQU(Mem{Base: joined}, own)
		VMOVDQU(Mem{Base: joined, Disp: -levelsBytes}, around)
		VPMAXSD(Mem{Base: joined, Disp: levelsBytes}, around, around)
		VPMAXSD(Mem{Base: joined, Index: up, Scale: 1}, around, around)
		VPMAXSD(Mem{Base: joined, Index: down, Scale: 1}, around, around)
		VPCMPGTD(own, around, onMargin)
		for k, level := range []reg.VecVirtual{around, own} {
			VPMINUD(top, level, level) // so that no level can index outside the tallies
			VPSLLD(Imm(tallyShift), level, level)
			VMOVDQU(level, places.Offset(k*levelsBytes))
		}
		VBROADCASTSS(Mem{Base: window, Disp: 8}, inward)
		VBROADCASTSS(Mem{Base: window, Disp: 12}, whole)
		VMULPS(Mem{Base: gx, Index: offset, Scale: 4}, inward, inward)
		VFMADD231PS(Mem{Base: gy, Index: offset, Scale: 4}, whole, inward)
		VANDPS(onMargin, inward, inward)
		VANDPS(Mem{Base: size, Index: offset, Scale: 4}, onMargin, whole)
		// Turn the two vectors into one tally a lane.
		pairs := [2]reg.VecVirtual{YMM(), YMM()}
		VUNPCKLPS(whole, inward, pairs[0])
		VUNPCKHPS(whole, inward, pairs[1])
		for lane := range lanes / 2 {
			two, upper := YMM(), XMM()
			[]func(...Op){VUNPCKLPD, VUNPCKHPD}[lane%2](zero, pairs[lane/2], two)
			VEXTRACTF128(Imm(1), two, upper)
			tally(tallies, places, lane, two.AsX(), area.AsX())
			tally(tallies, places, lane+lanes/2, upper, area.AsX())
		}
	})
}

// tally adds a gradient where its pixel enters the margin, and moves it from the
// margin to the area where the pixel joins.
func tally(tallies reg.Register, places Mem, lane int, gradient, area reg.Register) {
	for k := range 2 {
		place, v := GP64(), XMM()
		MOVL(places.Offset(k*levelsBytes+4*lane), place.As32())
		cell := Mem{Base: tallies, Index: place, Scale: 1, Disp: lane * (floodLevels + 1) << tallyShift}
		if k == 0 {
			VADDPS(cell, gradient, v)
		} else {
			VSUBPS(gradient, area, v)
			VADDPS(cell, v, v)
		}
		VMOVUPS(v, cell)
	}
}
