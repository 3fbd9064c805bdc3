// Package mammogram holds what detection works on: images, sets of films with their true lesions, and
// the marks that a detector puts on them.
//
// A [Film] describes one image: its patient, its pixel size and each true [Lesion]. [Films] are a set of
// them, which [Load] makes from a folder and a table, COCO, YOLO, masks or the list of mini-MIAS.
// Films hold no pixels, so a large set takes little memory. [Films.Rows] streams one image, and
// [Films.At] reads it whole as an [Image]. [Marks] give each film a list of scored positions.
//
// A position is in the pixels of its own image. X is the column and Y the row, counted from 0 at the
// centre of the top left pixel. Every size is in millimetres unless its comment says otherwise.
package mammogram
