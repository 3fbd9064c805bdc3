package inputs

import (
	"errors"
	"io/fs"
	"os"
	"testing"
)

func TestDivertedWritesAreReadBackAndLeaveTheUsersFilesAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	check := func(errs ...error) {
		t.Helper()
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}
	}
	own := []string{"appended", "folder/kept", "moved", "removed", "replaced"}
	check(os.Mkdir("folder", 0o700))
	for _, name := range own {
		check(os.WriteFile(name, []byte("old"), 0o600))
	}

	ledger := new(Ledger)
	ledger.Divert(t.TempDir())
	ctx := WithLedger(t.Context(), ledger)
	file, err := OpenFile(ctx, "appended", os.O_WRONLY|os.O_APPEND, 0)
	check(err)
	_, err = file.WriteString(" and new")
	check(err, file.Close(),
		WriteFile(ctx, "replaced", []byte("new"), 0o600), Remove(ctx, "removed"),
		MkdirAll(ctx, "folder", 0o700), MkdirAll(ctx, "made/deep", 0o700), Rename(ctx, "moved", "made/deep/here"))

	for name, want := range map[string]string{
		"appended":       "old and new",
		"replaced":       "new",
		"folder/kept":    "old",
		"made/deep/here": "old",
		"removed":        "",
		"moved":          "",
	} {
		if got, err := ReadFile(ctx, name); string(got) != want || errors.Is(err, fs.ErrNotExist) != (want == "") {
			t.Errorf("%s reads as %q, %v; want %q", name, got, err, want)
		}
	}
	check(RemoveAll(ctx, "folder"))
	if _, err := Stat(ctx, "folder/kept"); err == nil {
		t.Error("a removed folder's file is still in view")
	}

	for _, name := range own {
		if got, _ := os.ReadFile(name); string(got) != "old" {
			t.Errorf("the user's %s holds %q", name, got)
		}
	}
	if entries, _ := os.ReadDir("."); len(entries) != len(own) {
		t.Errorf("the user's folder holds %v", entries)
	}
}
