package cell

import (
	"context"
	"go/ast"
	"go/types"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/table"
)

// A user is waiting for Tab or for a message, so a file's columns are left unknown past these limits.
const (
	largestFile = 32 << 20
	longestRead = time.Second
)

// Columns lists the columns of the tables that an expression is computed from: the variables of
// earlier cells, and the files that it or an earlier line of this cell loads. The columns that
// those lines add have only a name.
func (c *Cell) Columns(e ast.Expr) (columns []frame.Column) {
	if e == nil {
		return nil
	}
	if value, ok := c.valueOf(e); ok {
		return columnsOf(value)
	}
	switch e := e.(type) {
	case *ast.Ident:
		return c.Columns(c.Definition(e))
	case *ast.SelectorExpr:
		return c.Columns(e.X)
	case *ast.CallExpr:
		return c.callColumns(e)
	}
	return nil
}

// Column finds one of Columns by its name, as a table's methods do.
func (c *Cell) Column(e ast.Expr, name string) (column frame.Column, ok bool) {
	for _, column := range c.Columns(e) {
		if Fold(column.Name) == Fold(name) {
			return column, true
		}
	}
	return frame.Column{}, false
}

// Around lists the columns of the innermost call that holds an expression and is about a table.
// If there is none, they are those of all the session's tables.
func (c *Cell) Around(e ast.Expr) (columns []frame.Column) {
	for node := c.Parent(e); node != nil; node = c.Parent(node) {
		if call, ok := node.(*ast.CallExpr); ok {
			if columns = c.Columns(call); columns != nil {
				return columns
			}
		}
	}
	for _, v := range c.Variables() {
		columns = append(columns, columnsOf(v.Value)...)
	}
	return columns
}

// ColumnNames lists the columns that an expression could name. The key of a join is one that both tables have.
func (c *Cell) ColumnNames(e ast.Expr) (names []string) {
	var shared []string
	seen := map[string]bool{}
	for _, column := range c.Around(e) {
		if seen[column.Name] {
			shared = append(shared, column.Name)
		} else {
			names = append(names, column.Name)
		}
		seen[column.Name] = true
	}
	if option := c.SlotOf(e).Doc.Name; shared != nil && (option == "Join.On" || option == "Join.And") {
		return shared
	}
	return names
}

// Labels lists the values of the column that an expression chooses from, as in Where or Positive, or is nil.
func (c *Cell) Labels(e ast.Expr) []string {
	name := ""
	switch slot := c.SlotOf(e); {
	case slot.Name == "values" && slot.Variadic:
		name, _ = c.TextOf(c.Parent(e).(*ast.CallExpr).Args[0])
	case slot.Doc.Name == "Table.Order":
		if pair, ok := c.Parent(c.Parent(e)).(*ast.KeyValueExpr); ok {
			name, _ = c.TextOf(pair.Key)
		}
	case slices.Contains([]string{"Table.Positive", "Table.Classes", "Table.Merge"}, slot.Doc.Name):
		for node := c.Parent(e); node != nil && name == ""; node = c.Parent(node) {
			name = c.option(node, "Truth")
		}
	}
	labels := map[string]bool{}
	for _, column := range c.Around(e) {
		for row := 0; name != "" && Fold(column.Name) == Fold(name) && row < column.Len(); row++ {
			labels[column.Exact(row)] = true
		}
	}
	delete(labels, "")
	return slices.Sorted(maps.Keys(labels))
}

func (c *Cell) callColumns(call *ast.CallExpr) []frame.Column {
	columns := c.Columns(call.Fun)
	for _, argument := range call.Args {
		slot := c.SlotOf(argument)
		text, isText := c.TextOf(argument)
		if value, ok := c.valueOf(argument); ok {
			text, isText = value.(string)
		}
		switch {
		case !isText:
			columns = append(columns, c.Columns(argument)...)
		case IsPath(slot):
			columns = append(columns, fileColumns(text, c.option(call, "Sheet"))...)
		case slot.Doc.Name == "example":
			example, err := table.Example(context.Background(), text)
			if err == nil {
				columns = append(columns, columnsOf(example)...)
			}
		case NamesNewColumn(slot) && text != "":
			columns = append(columns, frame.Column{Name: text, Kind: c.kindOf(call.Args[len(call.Args)-1])})
		}
	}
	return columns
}

// kindOf returns the kind of column that a value, or a function of a row, makes.
func (c *Cell) kindOf(value ast.Expr) column.Kind {
	for node := range ast.Preorder(value) {
		if result, ok := node.(*ast.ReturnStmt); ok && len(result.Results) == 1 {
			return c.kindOf(result.Results[0])
		}
	}
	if t := c.TypeOf(value); t != nil {
		return map[string]column.Kind{"string": column.TextKind, "bool": column.BoolKind}[c.Spell(types.Default(t))]
	}
	return column.NumberKind
}

// option returns the text that an option is given anywhere within a node, or "".
func (c *Cell) option(within ast.Node, name string) (text string) {
	for node := range ast.Preorder(within) {
		if pair, ok := node.(*ast.KeyValueExpr); ok && c.Source(pair.Key) == name {
			text, _ = c.TextOf(pair.Value)
		}
	}
	return text
}

// valueOf returns the value of a variable that an earlier cell set, and that this cell has not set again.
func (c *Cell) valueOf(e ast.Expr) (value any, ok bool) {
	ident, isIdent := e.(*ast.Ident)
	if !isIdent || c.Definition(ident) != nil {
		return nil, false
	}
	for _, v := range c.Variables() {
		if v.Name == c.Source(ident) && v.Value != nil {
			return v.Value, true
		}
	}
	return nil, false
}

// Definition returns the expression that the cell last assigned to a name before its use, or nil.
func (c *Cell) Definition(use *ast.Ident) (value ast.Expr) {
	name := c.Source(use)
	for _, node := range c.nodes {
		assignment, ok := node.(*ast.AssignStmt)
		if !ok {
			continue
		}
		i := slices.IndexFunc(assignment.Lhs, func(target ast.Expr) bool { return c.Source(target) == name })
		if _, end := c.Span(assignment); i >= 0 && end <= c.Offset(use.Pos()) {
			value = assignment.Rhs[min(i, len(assignment.Rhs)-1)]
		}
	}
	return value
}

func columnsOf(value any) (columns []frame.Column) {
	defer func() { _ = recover() }() // a nil table has no columns
	switch value := value.(type) {
	case *frame.Frame:
		return value.Columns()
	case interface{ Table() *frame.Frame }:
		return value.Table().Columns()
	case interface{ Table() (*frame.Frame, error) }:
		if f, err := value.Table(); err == nil {
			return f.Columns()
		}
	case interface{ Tables() []*frame.Frame }:
		return value.Tables()[0].Columns()
	}
	return nil
}

func fileColumns(path, sheet string) []frame.Column {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestFile {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), longestRead)
	defer cancel()
	f, err := table.LoadTable(ctx, path, table.Layout{Sheet: sheet})
	if err != nil {
		return nil // the cell will say why, when it runs
	}
	return f.Columns()
}
