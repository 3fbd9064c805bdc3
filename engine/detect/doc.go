// Package detect finds masses in mammograms, and measures them. It follows Kupinski and Giger,
// "Classification of suspect regions in the computerized detection of mass lesions in mammography"
// (2000), and is for research, not diagnosis.
//
// [Detect] marks images with a [Detector], which [Train] makes and [Cross] cross-validates. Each image
// passes through these stages:
//
//  1. It is resampled as it is read (grid.go). The breast and the pectoral muscle are found (anatomy.go,
//     pectoral.go), and the grey levels are standardised (tones.go). The result is a scene.
//  2. A filter proposes candidates: the radial gradient index on rings (band.go), the same index on
//     grown contours as in the paper (paper.go, flood.go), or bilateral subtraction (bilateral.go).
//  3. Each candidate is outlined (polar.go, flood.go) and measured (appearance.go and surroundings.go;
//     features.go has the paper's 40).
//  4. A classifier scores the candidates (shortlist.go). The scores are then revised by the image's
//     other candidates, the other view and the other breast (context.go).
//
// [SegmentBreast], [Filter], [SegmentLesion] and [FindCandidates] run one stage each. [Measure] gives
// the features of lesions that are already known.
//
// # Constants
//
// A constant that cites no paper was chosen by trial, for sensitivity on CBIS-DDSM's training set and on
// half of mini-MIAS, or for steady outlines on 11 digital mammograms. Its comment says what it is for.
// A stored detector depends on all of them. After a change, train the bundled detectors again with
// the command in the folder "bundled", and give the detector's file a new version.
package detect
