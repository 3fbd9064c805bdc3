package guide

// TaskNames lists the verbs and methods of all tasks.
func TaskNames() (names []string) {
	for _, t := range tasks {
		names = append(names, t.names()...)
	}
	return names
}
