package classify

import "sitelens/internal/encoder"

// adultFilter is the position of Adult among the filtering categories.
const adultFilter = 0

// branch gathers the scores of the topics under one tier-1 category.
type branch struct {
	network, topics logSum
	score           float32
}

// score fills chances. A small network and the centroids read the mean of the terms' vectors,
// and the terms' own evidence adds to both.
func (r *reading) score(fields []field, signs []sign) {
	var vector, hidden encoder.Vector
	var squares, trusted, mostExplicit float32
	explicit := &r.evidence[len(r.Topics)+adultFilter]
	clear(r.evidence)
	for _, t := range r.terms {
		rec := r.record(t.row)
		r.encoder.Add(&vector, t.row, t.weight)
		squares += t.weight * t.weight
		trusted += t.weight * t.weight * rec.trust()
		before := *explicit
		rec.evidence().addTo(r.evidence, t.weight)
		mostExplicit = max(mostExplicit, *explicit-before)
	}
	*explicit -= r.LoneWord * mostExplicit
	squares = max(squares, 1e-12)
	r.length, r.norm = max(vector.Normalize(), 1e-6), sqrt(squares)
	trust := trusted / squares
	if trusted < squares {
		r.addCharacters(fields, r.CharacterEvidence*(1-trust))
	}

	r.centroids.Apply(&vector, r.cosines)
	r.hidden.Apply(&vector, hidden[:])
	for i, x := range hidden {
		hidden[i] = max(x+r.HiddenBias[i], 0)
	}
	r.fromVector.Apply(&vector, r.network)
	r.fromHidden.Apply(&hidden, r.scratch)
	for i, x := range r.scratch {
		r.network[i] += x + r.Bias[i]
	}
	r.scoreTopics(trust)
	r.scoreFilters(signs)
	r.agreeOnAdult()
}

// agreeOnAdult raises the adult topic by what the filtering side found. Explicit pages borrow the
// words of films, dating and fashion, and only that side weighs a few explicit words above all the rest.
func (r *reading) agreeOnAdult() {
	topics := r.chances[:len(r.Topics)]
	adult := r.chances[len(topics)+adultFilter]
	added := topics[r.adultOutput] * r.AdultTopic * adult * adult
	topics[r.adultOutput] += added
	for i := range topics {
		topics[i] /= 1 + added
	}
}

// direct weighs a cosine with an output's centroid and the evidence for that output.
func (r *reading) direct(output int, cosine, evidence float32) float32 {
	evidence /= r.norm
	switch filter := output - len(r.Topics); {
	case filter < 0:
		return r.TopicCentroid*cosine + r.TopicEvidence*evidence
	case filter == adultFilter:
		return r.FilterCentroid*cosine + r.AdultEvidence*evidence
	}
	return r.FilterCentroid*cosine + r.FilterEvidence*evidence
}

// scoreTopics shares the chance out among the branches, then among each branch's topics. The network
// decides the first step and the centroids the second: the public sets that it learns from do not tell siblings apart.
func (r *reading) scoreTopics(trust float32) {
	topics := r.chances[:len(r.Topics)]
	clear(r.branches)
	for i := range topics {
		topics[i] = r.direct(i, r.cosines[i], r.evidence[i]) / r.TopicTemperature
		b := &r.branches[r.Branches[i]]
		b.network.add(r.network[i])
		b.topics.add(topics[i])
	}
	var all logSum
	for i := range r.branches {
		b := &r.branches[i]
		fromEvidence := r.BranchEvidence * r.evidence[len(r.chances)+i] / r.norm
		b.score = (trust*b.network.value()+fromEvidence)/r.BranchTemperature + r.BranchPriors[i]
		all.add(b.score)
	}
	for i := range r.branches {
		r.branches[i].score = all.share(r.branches[i].score)
	}
	for i, score := range topics {
		b := &r.branches[r.Branches[i]]
		topics[i] = b.score * b.topics.share(score)
	}
}
