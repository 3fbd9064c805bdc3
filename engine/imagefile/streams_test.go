package imagefile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image/png"
	"io"
	"math/bits"
	"slices"
	"testing"

	"golang.org/x/image/tiff/lzw"

	"github.com/cadxlab/cadxlab/internal/seed"
)

// randomCodes fills three tables. Codes among the latest few make long phrases.
func randomCodes(latest int) (coded []byte) {
	random, held, count := seed.New(latest, "lzw"), 0, 0
	for range 3 {
		for last := lzwEnd; last <= 4094; last++ {
			code, width := last-random.IntN(min(latest, last)), bits.Len(uint(last+1))
			if code == lzwClear || code == lzwEnd {
				code = random.IntN(lzwClear)
			}
			if last == 4094 {
				code = lzwClear
			}
			for held, count = held<<width|code, count+width; count >= 8; count -= 8 {
				coded = append(coded, byte(held>>(count-8)))
			}
		}
	}
	return coded
}

func TestLZWAgreesWithTheLibrary(t *testing.T) {
	r := newLZWReader()
	for _, latest := range []int{1, 10, 300, 4096} {
		coded := randomCodes(latest)
		want, _ := io.ReadAll(lzw.NewReader(bytes.NewReader(coded), lzw.MSB, 8)) // it misses the end code
		r.reset(coded)
		if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, want) || len(got) < 3*3800 {
			t.Errorf("the latest %d codes give %d bytes, %v; want %d", latest, len(got), err, len(want))
		}
	}
}

// noisyPNG has every filter in turn, and its data in small chunks.
func noisyPNG(t *testing.T, depth, colour byte, pixelBytes int) []byte {
	t.Helper()
	const width, height = 37, 30
	random := seed.New(pixelBytes, "png")
	var stored []byte
	for y := range height {
		stored = append(stored, byte(y%5))
		for range width * pixelBytes {
			stored = append(stored, byte(random.IntN([]int{3, 256}[y/15])))
		}
	}
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	if _, err := w.Write(stored); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	file := []byte("\x89PNG\r\n\x1a\n")
	add := func(kind string, content []byte) {
		chunk := append([]byte(kind), content...)
		file = binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(file, uint32(len(content))), chunk...), crc32.ChecksumIEEE(chunk))
	}
	add("IHDR", []byte{0, 0, 0, width, 0, 0, 0, height, depth, colour, 0, 0, 0})
	add("tEXt", []byte("a\x00b"))
	for part := range slices.Chunk(packed.Bytes(), 100) {
		add("IDAT", part)
		add("IDAT", nil)
	}
	add("IEND", nil)
	return file
}

func TestPNGStreamsAsTheLibraryDecodes(t *testing.T) {
	for pixelBytes, kind := range map[int][2]byte{1: {8, pngGrey}, 2: {16, pngGrey}, 3: {8, pngRGB}, 4: {8, pngRGBA}} {
		content := noisyPNG(t, kind[0], kind[1], pixelBytes)
		header, got, err := decodeBytes(t.Context(), content)
		file := io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
		whole, _ := openByLibrary(file, "PNG", png.DecodeConfig, png.Decode)
		want, _ := pixelsOf[float32](t.Context(), whole, nil)
		if err != nil || pngRows(file, content, header) == nil || !slices.Equal(got, want) {
			t.Errorf("depth and colour %v give other pixels, or %v", kind, err)
		}
		for at := 8; at < len(content)-12; at += 7 { // up to IEND
			damaged := slices.Clone(content)
			damaged[at] ^= 4
			if _, _, err := decodeBytes(t.Context(), damaged); err == nil {
				t.Errorf("damage to byte %d passes unseen", at)
			}
		}
	}
}
