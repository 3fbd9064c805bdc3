// %% A caption stands above a table, which a reader gets in words.
table := tabulate(Row{"false_marks": 2, "error_q25": 0.25})
caption(table, "Errors.", Caption{Number: "S1"})
// out: Table S1. Errors.
// out: false marks  error, lower quartile
// out:           2                   0.25

// %% It stands below a figure.
chart := caption(line([]int{1, 2}, []int{3, 4}), "A line.", Caption{Number: "2a"})
chart
// out: Plot
// out:   line of 2 points
// out: Figure 2a. A line.

// %% A result with a caption is saved and plotted as the result itself.
save("with.svg", chart)
save("without.svg", line([]int{1, 2}, []int{3, 4}))
save("table.csv", caption(table, "Errors."))
with, _ := os.ReadFile("with.svg")
without, _ := os.ReadFile("without.svg")
fmt.Println(string(with) == string(without), loadTable("table.csv").Names(), plot(chart) != nil)
// out: true [false_marks error_q25] true

// %%
caption(0.5, "A number.")
// error: float64 is neither a figure nor a table

// %%
caption(table, " ")
// error: the caption is empty

// %%
caption(table, "Errors.", Caption{As: "figure"})
// error: has no plot; leave As out

// %%
caption(chart, "A line.", Caption{As: "table"})
// error: has no table; leave As out

// %% A claim gives its cause only if it disagrees.
claims(
	Claim{What: "a", Paper: 0.5, Computed: 0.25, Within: 0.1, Note: "A mean", Cause: "few cases."},
	Claim{What: "b", Paper: 0.5, Computed: 0.5, Within: 0.1, Cause: "few cases."},
)
// out: claim  paper  computed  rule   agrees  note
// out: a        0.5      0.25  ± 0.1  no      A mean. Cause: few cases.
// out: b        0.5      0.50  ± 0.1  yes
// out: Claims that agree: 1 of 2 tested.

// %%
save("paper.html", table)
// error: cadxlab run notebook.ipynb -o paper.html
