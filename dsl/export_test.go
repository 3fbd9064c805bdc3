package dsl

// UseYaegiAlone does for one session what CADXLAB_INTERPRETER=yaegi does for all.
func (s *Session) UseYaegiAlone() { s.compiler.YaegiAlone = true }
