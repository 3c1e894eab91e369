package company

import (
	_ "embed"
	"math"
	"slices"
	"strconv"
	"strings"

	"sitelens/internal/encoder"
	"sitelens/internal/phrase"
)

//go:embed industries.tsv
var industryRows string

// An industry's score adds up the cosine with all its phrases together, that with
// the nearest one, the phrases that occur as they are, and how common it is.
const (
	nearestWeight = 0.5
	phraseWeight  = 0.1
	commonWeight  = 0.04
	detailWeight  = 0.5  // of the text, beside the title and description
	leastScore    = 0.45 // below it, about one guess in eight is right
)

// Industries estimates a company's industry from what it says that it does. It is safe for concurrent use.
type Industries struct {
	enc     *encoder.Encoder
	names   []string
	common  []float64
	generic encoder.Vector // what all industries share: talk of products, services and solutions
	centres encoder.Matrix
	vectors encoder.Matrix // one for each phrase
	owner   []int          // the industry of each phrase
	phrases *phrase.List
}

// NewIndustries reads the built-in table, in a few milliseconds.
func NewIndustries(enc *encoder.Encoder) *Industries {
	in := &Industries{enc: enc}
	var listed strings.Builder
	for name, rest := range phrase.Rows(industryRows) {
		level, phrases, _ := strings.Cut(rest, "\t")
		common, _ := strconv.ParseFloat(level, 64)
		var centre encoder.Vector
		for text := range strings.SplitSeq(name+", "+phrases, ", ") {
			vector := enc.Embed(text)
			centre.AddScaled(&vector, 1)
			in.vectors.Append(&vector)
			in.owner = append(in.owner, len(in.names))
		}
		centre.Normalize()
		in.centres.Append(&centre)
		in.generic.AddScaled(&centre, 1)
		in.names, in.common = append(in.names, name), append(in.common, common)
		listed.WriteString(name + "\t" + phrases + "\n")
	}
	in.generic.Normalize()
	in.phrases = phrase.Parse(listed.String())
	return in
}

// Media lists the industries of those who publish news, whose pages are about everything but themselves.
func Media() []string { return []string{"Newspapers", "Broadcast Media", "Online Media", "Publishing"} }

// Schools lists the industries that an [Educational] body can be in.
func Schools() []string {
	return []string{"Higher Education", "Primary/Secondary Education", "Education Management", "Research"}
}

// IsDomestic reports whether an industry's customers choose among the firms of their own country.
func IsDomestic(industry string) bool {
	others := []string{"Retail", "Supermarkets", "Insurance", "Banking", "Real Estate", "Hospital & Health Care", "Telecommunications", "Utilities"}
	return slices.Contains(slices.Concat(Media(), Schools(), others), industry)
}

// Estimate returns the likeliest industry, among those named if any are, or "" if the description is near none.
func (in *Industries) Estimate(d Description, among ...string) string {
	vector, detail := in.enc.Embed(d.Summary), in.enc.Embed(d.Detail)
	vector.AddScaled(&detail, detailWeight)
	vector.AddScaled(&in.generic, -vector.Dot(&in.generic))
	if vector.Normalize() == 0 {
		return ""
	}
	centres, each, nearest := make([]float32, len(in.names)), make([]float32, len(in.owner)), make([]float32, len(in.names))
	in.centres.Apply(&vector, centres)
	in.vectors.Apply(&vector, each)
	for i, cosine := range each {
		nearest[in.owner[i]] = max(nearest[in.owner[i]], cosine)
	}
	written := map[string]float64{}
	for _, m := range in.phrases.Find(d.Summary) {
		written[m.Label]++
	}
	for _, m := range in.phrases.Find(d.Detail) {
		written[m.Label] += detailWeight * detailWeight
	}
	best, bestScore := "", leastScore
	for i, name := range in.names {
		score := float64(centres[i]) + nearestWeight*float64(nearest[i]) + phraseWeight*math.Sqrt(written[name]) + commonWeight*in.common[i]
		if score > bestScore && (len(among) == 0 || slices.Contains(among, name)) {
			best, bestScore = name, score
		}
	}
	return best
}
