package stdlib

// Settings are what the command line decides for a whole session.
type Settings struct {
	Journal string // the folder where sweeps record their trials, or ""
}
