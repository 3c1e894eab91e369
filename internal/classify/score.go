package classify

import "sitelens/internal/encoder"

// adultFilter is the position of Adult among the filtering categories.
const adultFilter = 0

// branch gathers the scores of the topics under one tier-1 category.
type branch struct {
	network, topics, tempered logSum
	score                     float32
}

// score fills chances. Three opinions add up: a small network's and the centroids', both on the mean
// of the terms' vectors, and the terms' own evidence.
func (r *reading) score(signs []sign) {
	var vector, hidden encoder.Vector
	var squares, trusted float32
	clear(r.evidence)
	for _, t := range r.terms {
		rec := r.record(t.row)
		r.encoder.Add(&vector, t.row, t.weight)
		squares += t.weight * t.weight
		trusted += t.weight * t.weight * rec.trust()
		for target, strength := range rec.evidence() {
			r.evidence[target] += t.weight * strength
		}
	}
	squares = max(squares, 1e-12)
	r.length, r.norm = max(vector.Normalize(), 1e-6), sqrt(squares)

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
	r.scoreTopics(trusted / squares)
	r.scoreFilters(signs)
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
// has a say only in the first step: the public sets that it learns from do not tell siblings apart.
func (r *reading) scoreTopics(trust float32) {
	topics := r.chances[:len(r.Topics)]
	clear(r.branches)
	for i := range topics {
		b, score := &r.branches[r.Branches[i]], r.direct(i, r.cosines[i], r.evidence[i])
		topics[i] = score / r.TopicTemperature
		b.network.add(r.network[i])
		b.topics.add(score)
		b.tempered.add(topics[i])
	}
	var all logSum
	for i := range r.branches {
		b := &r.branches[i]
		fromVectors := b.network.value() + r.BranchTopics*b.topics.value()
		fromEvidence := r.BranchEvidence * r.evidence[len(r.chances)+i] / r.norm
		b.score = (trust*fromVectors+fromEvidence)/r.BranchTemperature + r.BranchPriors[i]
		all.add(b.score)
	}
	for i := range r.branches {
		r.branches[i].score = all.share(r.branches[i].score)
	}
	for i, score := range topics {
		b := &r.branches[r.Branches[i]]
		topics[i] = b.score * b.tempered.share(score)
	}
}
