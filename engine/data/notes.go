package data

// Notes returns what the dataset's reader decided, such as the rows that it left out.
func (d *Dataset) Notes() []string { return d.table.Notes() }
