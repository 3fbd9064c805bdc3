package lower

import (
	"crypto/sha256"
	"encoding/hex"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cadxlab/cadxlab/dsl/internal/check"
)

// digest hashes what a function computes. Comments, layout and its place in a
// notebook do not count; the constants and types that it uses do.
func (c *Compiler) digest(fn *ssa.Function) string {
	var text strings.Builder
	for _, b := range fn.Blocks {
		for _, instruction := range b.Instrs {
			text.WriteString(withoutNumbering(instruction.String()) + "\n")
			if value, ok := instruction.(ssa.Value); ok {
				text.WriteString(c.meaning(value.Type()))
			}
			for _, operand := range instruction.Operands(nil) {
				switch operand := (*operand).(type) {
				case *ssa.Const:
					if text.WriteString(c.meaning(operand.Type())); operand.Value != nil {
						text.WriteString(operand.Value.ExactString()) // String abbreviates it
					}
				case *ssa.Function:
					if operand.Parent() != nil {
						text.WriteString(c.digest(operand))
					}
				}
			}
		}
	}
	sum := sha256.Sum256([]byte(text.String()))
	return hex.EncodeToString(sum[:])
}

// withoutNumbering drops the numbers that tell hidden names and function literals apart.
func withoutNumbering(text string) string {
	if !strings.ContainsAny(text, "ǁ$") {
		return text
	}
	numbering := false
	return strings.Map(func(r rune) rune {
		if numbering = r == 'ǁ' || r == '$' || numbering && '0' <= r && r <= '9'; numbering {
			return -1
		}
		return r
	}, text)
}

// meaning spells a type with the definitions of all the cell's types in it.
func (c *Compiler) meaning(t types.Type) string {
	key := c.key(t)
	if _, known := c.meanings[key]; !known {
		c.meanings[key] = c.spellDefinitions(t, map[string]bool{})
	}
	return c.meanings[key]
}

func (c *Compiler) spellDefinitions(t types.Type, seen map[string]bool) string {
	if t = types.Unalias(t); seen[c.key(t)] || c.faithful(t) {
		return ""
	}
	seen[c.key(t)] = true
	text := c.name(t) + "=" + c.name(t.Underlying()) + ";"
	for _, part := range check.Parts(t.Underlying()) {
		text += c.spellDefinitions(part, seen)
	}
	return text
}
