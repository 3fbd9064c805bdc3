package slips

// QuotedCode returns the code that hints quote.
func QuotedCode() []string {
	return []string{
		comprehension.example, conditionalValue.example, modelFormula.example, arithmeticOnLists.example,
		classes.example,
	}
}
