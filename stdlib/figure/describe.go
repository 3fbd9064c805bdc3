package figure

import (
	"cmp"
	"fmt"
	"strings"
)

// Describe returns a chart's text form: its axes, and a line for each layer.
func Describe(c *Chart) (string, error) {
	panels, err := c.plan()
	if err != nil {
		return "", err
	}
	var lines []string
	if c.panels != nil {
		lines = append(lines, strings.TrimSpace("Figure of "+count(len(panels), "panel")+titled(c.Title)))
	}
	for _, p := range panels {
		lines = append(lines, p.describe()...)
	}
	return strings.Join(lines, "\n"), nil
}

func titled(title string) string {
	if title == "" {
		return ""
	}
	return ": " + strings.Join(strings.Fields(title), " ")
}

func (p *panel) describe() []string {
	c := p.chart
	head := strings.TrimSpace("Plot " + p.letter)
	if c.foreign != nil {
		return []string{head + titled(cmp.Or(c.Title, c.foreign.Title.Text))}
	}
	head += titled(p.heading())
	if c.forest != nil {
		head += " (forest plot of " + c.X.Label + ")"
	} else if c.Y.Label == "" && c.Y.Categories != nil && c.X.Label != "" {
		head += " (" + c.X.Label + ")"
	} else if !p.picture && c.X.Label+c.Y.Label != "" {
		head += " (" + cmp.Or(c.Y.Label, "y") + " against " + cmp.Or(c.X.Label, "x") + ")"
	}
	var lines []string
	repeats := map[string]int{}
	for _, s := range p.layers {
		line := s.describe()
		if s.label != "" {
			line = s.label + ": " + line
		}
		if repeats[line]++; repeats[line] == 1 {
			lines = append(lines, line)
		}
	}
	for i, line := range lines {
		if lines[i] = "  " + line; repeats[line] > 1 {
			lines[i] += fmt.Sprintf(" (%d times)", repeats[line])
		}
	}
	if more := len(lines) - maxEntries; more > 0 {
		lines = append(lines[:maxEntries], "  and "+count(more, "other layer"))
	}
	if names := p.barNames(); len(names) > 0 && len(names) <= mostListed {
		lines = append(lines, "  for "+strings.Join(names, ", "))
	}
	return append([]string{head}, lines...)
}

// String returns the chart's text form.
func (c *Chart) String() string {
	text, err := Describe(c)
	if err != nil {
		return "Plot that cannot be drawn: " + err.Error()
	}
	return text
}
