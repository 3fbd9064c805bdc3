package detect

import (
	"math"
	"slices"
)

// standingFeatures are measured again against the image's other candidates.
func standingFeatures() []string {
	return []string{
		"band_index", "edge_agreement", "log_contrast", "weakest_side", "weakest_axis", "conspicuity", "smoothness",
		"spiculation", "contrast_for_size", "edge_slope", "drop_1", "above_around_1", "above_highest_2",
		"least_curvature_2", "least_curvature_3",
	}
}

// addStanding appends each of standingFeatures in standard units of one image's candidates.
func addStanding(found []candidate, names []string) {
	for _, name := range standingFeatures() {
		j := slices.Index(names, name)
		var all tally
		for _, c := range found {
			all.add(c.features[j])
		}
		for k := range found {
			found[k].features = append(found[k].features, (found[k].features[j]-all.mean())/(all.sd()+1e-3))
		}
	}
}

// A site is what lets a candidate be matched in another image.
type site struct{ nippleMM, forward, downward, logRadius float64 }

// sitesOf returns nil unless the features are those of the band method, from version 2 on.
func sitesOf(found []candidate, names []string) (sites []site) {
	nipple, forward := slices.Index(names, "nipple_mm"), slices.Index(names, "forward")
	downward, radius := slices.Index(names, "downward"), slices.Index(names, "log_radius")
	for k := 0; nipple >= 0 && k < len(found); k++ {
		f := found[k].features
		sites = append(sites, site{f[nipple], f[forward], f[downward], f[radius]})
	}
	return sites
}

func logistic(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

// likeness is 1 where all the differences, in their standard deviations, are 0.
func likeness(differences ...float64) float64 {
	sum := 0.0
	for _, d := range differences {
		sum += d * d
	}
	return math.Exp(-sum / 2)
}

// sameMass is how well a site of a CC view fits one of the MLO view. Compression keeps
// a mass's size and, roughly, its distance from the nipple.
func sameMass(cc, mlo site) float64 {
	const (
		offsetMM, spreadMM = 4, 12 // the mean and the standard deviation of the difference in that distance
		sizeSpread         = 0.4   // the standard deviation of the logarithm of the radii's ratio
	)
	return likeness((cc.nippleMM-mlo.nippleMM-offsetMM)/spreadMM, (cc.logRadius-mlo.logRadius)/sizeSpread)
}

// mirrored is how well two sites of opposite breasts mirror each other.
func mirrored(a, b site) float64 {
	const (
		forwardSpread, downwardSpread = 0.15, 0.08 // as shares of the breast, so each is about 15 mm
		sizeSpread                    = 0.7        // a factor of two
	)
	forward, downward := (a.forward-b.forward)/forwardSpread, (a.downward-b.downward)/downwardSpread
	return likeness(forward, downward, (a.logRadius-b.logRadius)/sizeSpread)
}

// An evidence adds weight × log((floor + support) / (floor + usual)) to a candidate's log-odds. The
// support is the number of masses that are expected at the candidates that bear on it. The
// numbers were chosen on out-of-fold scores of CBIS-DDSM's training set.
type evidence struct{ weight, floor, usual float64 }

func (e evidence) of(support float64) float64 {
	return e.weight * math.Log((e.floor+support)/(e.floor+e.usual))
}

// inContext revises the scores of image i by its other candidates and by those of its partners,
// each of which is -1 if it has none. A candidate loses if its image has likelier ones, or if the
// other breast has its mirror image. It gains if the other view has one that could be the same mass.
func inContext(images []shortlist, i, view, breast int, isCC bool) []float64 {
	rivals := evidence{weight: -1, floor: 0.2, usual: 0.5}
	otherView := evidence{weight: 0.6, floor: 0.15, usual: 0.1}
	otherBreast := evidence{weight: -0.2, floor: 0.05, usual: 0.05}
	own, fit := images[i], sameMass
	if !isCC {
		fit = func(mlo, cc site) float64 { return sameMass(cc, mlo) }
	}
	expected := own.support(site{}, func(_, _ site) float64 { return 1 })
	scores := make([]float64, len(own.logOdds))
	for k, logOdds := range own.logOdds {
		logOdds += rivals.of(max(expected-logistic(logOdds), 0))
		if view >= 0 {
			logOdds += otherView.of(images[view].support(own.sites[k], fit))
		}
		if breast >= 0 {
			logOdds += otherBreast.of(images[breast].support(own.sites[k], mirrored))
		}
		scores[k] = logistic(logOdds)
	}
	return scores
}

// support adds up the probabilities of the candidates, each as far as it fits a site of another image.
func (s shortlist) support(at site, fit func(at, here site) float64) (sum float64) {
	for k, logOdds := range s.logOdds[:min(len(s.logOdds), contenders)] {
		sum += fit(at, s.sites[k]) * logistic(logOdds)
	}
	return sum
}
