// %% [markdown]
// # A report with everything that is hard to fit
//
// An inline formula with scripts of scripts: $A_z^{(1)} = e^{-t_{dom}^2}$. A short one stands alone:
//
// $$y = x^2$$
//
// $$X_{ijk} = \mu_i\,t_k + R_{jt} + (\tau R)_{ijt} + C_k + (\tau C)_{ik} + (RC)_{jk} + \frac{E_{ijk}}{e^{x_i^2}}$$

// %%
hiddenCode := simulate(Binormal{D: 2, A: 1.2}, 200, 1)
first, second := roc(hiddenCode.Scores("x1")).Named("First"), roc(hiddenCode.Scores("x2")).Named("Second")
titled := func(title string) *Chart { return plot(first, second).With(Figure{Title: title}) }
show(caption(panels(titled("Left"), titled("Middle"), titled("Right")), "Three panels."))
show(caption(summary(first, second), "A wide table."))
show(caption(tabulate(Row{"n": 1, "error_q25": 0.5}), "A narrow table."))
caption(plot(subgroups(example("wdbc").Scores("mean radius"), "mean texture").At(14)), "Forest plots.")

// %%
var names []string
for i := range 30 {
	names = append(names, fmt.Sprint("wavelet-LLH_glcm_Contrast", i))
}
show(caption(bars(names, linspace(1, 2, 30)), "Thirty bars."))
caption(titled("Small print").With(Figure{WidthMM: 240, FontPt: 5}), "A wide figure in a small font.")

// %%
wide := Row{}
for i := range 24 {
	wide[fmt.Sprint("measurement", i)] = 100.5 + float64(i)
}
fmt.Println(strings.Repeat("long line ", 30))
caption(tabulate(wide), "More columns than paper holds.")
