// %%
d := example("wdbc")
curves := []*Curve{roc(d.Scores("mean radius")), roc(d.Scores("mean texture"))}
save("both.svg", panels(plot(curves...), panels(curves...)))
fmt.Println(summary(curves...).Len(), summary(curves).Len())
// out: 2 2

// %%
fmt.Println(curves...)
// error: cannot use curves
