package rt

// Accounted reports whether a compiled function is replaced, recorded or refused in a journalled trial.
func Accounted(name string) bool {
	r := New(Config{})
	return r.overrides()[name] != nil || r.readings()[name] != nil || isUnrecordable(name) || changesProcess(name)
}
