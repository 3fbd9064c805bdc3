//go:build !unix

package table

import "os"

func mapFile(*os.File, int) []byte { return nil }

func unmapFile([]byte) {}
