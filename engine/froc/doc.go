// Package froc is free-response ROC analysis: how many lesions a detector or a reader finds, against how
// many false marks it makes per image.
//
// [New] makes a [Curve] from marks on images, which a hit rule matches to the lesions (hits.go), or from
// [Ratings], which a reader study has matched already. Both become a sample (sample.go), from which any
// figure can be read with each patient counted any number of times. Intervals and [Compare] resample
// patients in that way (bootstrap.go).
//
// [LoadMarks] and [LoadRatings] read other programs' results. [NewReview] lists the misses, the hits and
// the false marks, and [AveragePrecision] gives COCO's figures.
package froc
