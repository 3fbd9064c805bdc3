package rt

// Box holds a value.
type Box struct{}

// Invoke calls a method.
func (b Box) Invoke(name string, argumentsThenResults ...any) {}
