package treematch

// weights says what each kind of evidence adds to a node's score, which is the logarithm of its odds.
type weights struct {
	// meaning multiplies the cosine, and word the share of a name that the subject has.
	meaning, word float32
	// topic multiplies the evidence of the built-in classifier.
	topic float32
	// size is how far a node's odds are divided among its children, from 0 to 1.
	size float32
	// unrelated is the cosine at which a category is as likely as none at all.
	unrelated float32
	// noun is how present the word that a title ends in counts as; see nounOf.
	noun float32
	// vectors and words weigh a subject's title, trail, lead and body.
	vectors, words [4]float32
}

func weightsOf(kind Kind) weights {
	switch kind {
	case Products: // named in the title, in the very words of a category
		return weights{meaning: 24, word: 5, topic: 0.7, size: 0.2, unrelated: 0.2, noun: 1.2, vectors: [4]float32{1, 1, 1, 0.8}, words: [4]float32{0.7, 0.8, 0.35, 0.2}}
	case News: // told at length, under a headline that plays with words
		return weights{meaning: 16, word: 3, topic: 3, size: 0.7, unrelated: 0.2, vectors: [4]float32{0.5, 0.5, 0.8, 1}, words: [4]float32{0.7, 0.7, 0.35, 0.2}}
	}
	return weights{meaning: 20, word: 4, size: 0.5, unrelated: 0.15, vectors: [4]float32{1, 1, 1, 1}, words: [4]float32{0.7, 0.7, 0.5, 0.25}}
}

const (
	// Shares of a node's vector, beside its own name's 1.
	parentShare      = 0.6
	descriptionShare = 1
	// pathShare is how much of its parent's word score a node has.
	pathShare = 0.3
	// repeatShare is what a word's further uses add, and modifierShare what a name without its noun is worth.
	repeatShare, modifierShare = 0.5, 0.5
	// topicFloor is the chance left to a branch that the built-in classifier does not favour.
	topicFloor = 0.05
	// trustPerTier scales a confidence once for each tier, since names alone overstate how sure a deep answer is.
	trustPerTier = 0.95
	// descend is the share of its parent's chance that a child needs to be the answer.
	descend = 0.4
)
