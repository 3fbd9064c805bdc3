package spelling

import "testing"

func TestNamesThatDifferOnlyInSpellingFoldAlike(t *testing.T) {
	for pair, same := range map[[2]string]bool{
		{"BI-RADS", "birads"}:             true,
		{"mean radius", "Mean_Radius"}:    true,
		{"x 1", "x1"}:                     true,
		{"t1.2", "t1_2"}:                  true,
		{"Site A=north.", "site_a=North"}: true,
		{"x1.1", "x11"}:                   false,
		{"grade=-1", "grade=1"}:           false,
		{"size=1.5", "size=15"}:           false,
	} {
		if (FoldName(pair[0]) == FoldName(pair[1])) != same {
			t.Errorf("%q fold to %q and %q", pair, FoldName(pair[0]), FoldName(pair[1]))
		}
	}
}
