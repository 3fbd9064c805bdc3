package classify

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// residuals sets dst to the derivative of each row's loss in one class's logit.
func residuals(dst, probabilities []float64, truth []int, class int) {
	for i, p := range probabilities {
		dst[i] = p - indicator(truth[i] == class)
	}
}

// curvatures sets dst to the second derivative in two classes' logits; same is 1 if they are one class.
func curvatures(dst, probabilities, others []float64, same float64) {
	for i, p := range probabilities {
		dst[i] = p * (same - others[i])
	}
}

// crossEntropy returns a block's loss, and replaces its logits against class 0,
// which lie blockRows apart, by probabilities.
func crossEntropy(logits []float64, truth []int) (loss float64) {
	if len(logits) == blockRows {
		return binaryEntropy(logits[:len(truth)], truth)
	}
	product := 1.0 // one logarithm serves many rows
	for i, class := range truth {
		top, sum := 0.0, 1.0
		for at := i; at < len(logits); at += blockRows {
			top = max(top, logits[at])
		}
		loss += top
		if class > 0 {
			loss -= logits[(class-1)*blockRows+i]
		}
		if top > 0 {
			sum = math.Exp(-top)
		}
		for at := i; at < len(logits); at += blockRows {
			below := logits[at] - top
			logits[at] = 1
			if below != 0 {
				logits[at] = math.Exp(below)
			}
			sum += logits[at]
		}
		for at := i; at < len(logits); at += blockRows {
			logits[at] /= sum
		}
		product *= sum
		if product > 1e300 {
			loss, product = loss+math.Log(product), 1
		}
	}
	return loss + math.Log(product)
}

// binaryEntropy is crossEntropy for two classes, with no branch on a row's values.
func binaryEntropy(logits []float64, truth []int) (loss float64) {
	var odds [blockRows]float64
	simd.Best().LesserOdds(odds[:], logits)
	product := 1.0 // under 2 to the power of blockRows
	for i, logit := range logits {
		positive := indicator(logit > 0)
		sum := 1 + odds[i]
		loss += logit * (positive - float64(truth[i]))
		logits[i] = (positive + (1-positive)*odds[i]) / sum
		product *= sum
	}
	return loss + math.Log(product)
}
