//go:build avo

package neon

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	halfBytes   = 16
	vectorBytes = 32
)

// A constantPool gathers a file's constant vectors in one table, which one register can reach.
type constantPool struct {
	words map[string][4]operand.U64 // by the constant's name
	used  []string
}

func newConstantPool(file *ir.File) *constantPool {
	pool := &constantPool{words: map[string][4]operand.U64{}}
	for _, section := range file.Sections {
		if global, ok := section.(*ir.Global); ok {
			var words [4]operand.U64
			for k := range words {
				words[k] = global.Data[k].Value.(operand.U64)
			}
			pool.words[global.Symbol.Name] = words
		}
	}
	return pool
}

func (p *constantPool) offset(name string) int {
	if !slices.Contains(p.used, name) {
		p.used = append(p.used, name)
	}
	return vectorBytes * slices.Index(p.used, name)
}

// uniform returns the 32 bits of an operand that is a constant with the same in every lane.
func (p *constantPool) uniform(op operand.Op) (bits uint32, ok bool) {
	m, isMemory := op.(operand.Mem)
	if !isMemory || m.Base != reg.StaticBase {
		return 0, false
	}
	words := p.words[m.Symbol.Name]
	bits = uint32(words[0])
	both := operand.U64(uint64(bits)<<32 | uint64(bits))
	return bits, words == [4]operand.U64{both, both, both, both}
}

func (p *constantPool) assembly() string {
	if p.used == nil {
		return ""
	}
	var text strings.Builder
	text.WriteString("\n")
	for at, name := range p.used {
		for k, word := range p.words[name] {
			fmt.Fprintf(&text, "DATA constants<>+%d(SB)/8, %s\n", vectorBytes*at+8*k, word.Asm())
		}
	}
	fmt.Fprintf(&text, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", vectorBytes*len(p.used))
	return text.String()
}
