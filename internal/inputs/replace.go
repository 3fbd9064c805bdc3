package inputs

import "os"

// Holds reports whether path leads to a file that was read, under that name or
// through a link or another spelling.
func (l *Ledger) Holds(path string) bool {
	target, err := os.Stat(path)
	if err != nil {
		return false
	}
	for _, read := range l.Paths() {
		if info, err := os.Stat(read); err == nil && os.SameFile(info, target) {
			return true
		}
	}
	return false
}
