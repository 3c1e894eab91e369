package classify

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"sitelens/internal/encoder"
	"sitelens/internal/page"
	"sitelens/internal/taxonomy"

	_ "embed"
)

// The file is a 32-bit length, a JSON header of that length, four matrices (hidden, fromVector,
// fromHidden, centroids), a record for each row of the encoder, and the table of characters.
// train/topics/export.py writes it.
//
//go:embed model.bin
var weights string

type header struct {
	Version      string    `json:"version"`
	Rows         int       `json:"rows"`     // of the encoder that it was trained on
	Topics       []string  `json:"topics"`   // the IAB id of each output; the filtering categories follow them
	Branches     []int     `json:"branches"` // for each topic, its tier-1 category, numbered from 0
	BranchPriors []float32 `json:"branch_priors"`
	Filters      [][]int   `json:"filters"` // for each topic, the filtering categories of its subject
	Harms        []int     `json:"harms"`
	Discussions  []int     `json:"discussions"` // the filtering categories of pages that are about harms
	HiddenBias   []float32 `json:"hidden_bias"`
	Bias         []float32 `json:"bias"`
	settings
}

// settings are the scalars that train/topics/settings.py explains.
type settings struct {
	TopicCentroid     float32 `json:"topic_centroid"`
	TopicEvidence     float32 `json:"topic_evidence"`
	BranchEvidence    float32 `json:"branch_evidence"`
	CharacterEvidence float32 `json:"character_evidence"`
	FilterCentroid    float32 `json:"filter_centroid"`
	FilterEvidence    float32 `json:"filter_evidence"`
	FilterSubject     float32 `json:"filter_subject"`
	OtherSubject      float32 `json:"other_subject"`
	Discussion        float32 `json:"discussion"`
	AdultEvidence     float32 `json:"adult_evidence"`
	LoneWord          float32 `json:"lone_word"`
	FrankTalk         float32 `json:"frank_talk"`
	AdultTopic        float32 `json:"adult_topic"`
	TopicTemperature  float32 `json:"topic_temperature"`
	BranchTemperature float32 `json:"branch_temperature"`
	Ceiling           float32 `json:"ceiling"`
	Slope             float32 `json:"slope"`
	Shift             float32 `json:"shift"`
	Descend           float32 `json:"descend"`
	LeadTokens        float32 `json:"lead_tokens"`
	LeadWeight        float32 `json:"lead_weight"`
}

// Model is the built-in classifier. It is safe for concurrent use.
type Model struct {
	header
	encoder                                   *encoder.Encoder
	hidden, fromVector, fromHidden, centroids *encoder.Matrix
	records                                   string
	characters                                characters
	v3, v2                                    view
	discusses                                 []bool // by topic
	adultOutput                               int
	readings                                  sync.Pool
}

// Load returns the built-in model. It reads the weights in place, in about a millisecond.
func Load() (*Model, error) {
	enc, err := encoder.Load()
	if err != nil {
		return nil, err
	}
	m := &Model{encoder: enc}
	if err := m.read(weights); err != nil {
		return nil, fmt.Errorf("reading the built-in model: %w", err)
	}
	m.v3, m.v2 = newView(taxonomy.IABv3(), m.Topics), newView(taxonomy.IABv2(), m.Topics)
	m.discusses, m.adultOutput = m.discussingTopics(), slices.Index(m.Topics, taxonomy.AdultTopicID)
	m.readings.New = func() any { return newReading(m) }
	return m, nil
}

func (m *Model) read(data string) (err error) {
	end := 4 + binary.LittleEndian.Uint32([]byte(data[:4]))
	if err := json.Unmarshal([]byte(data[4:end]), &m.header); err != nil {
		return err
	}
	data = data[end:]
	for _, matrix := range []**encoder.Matrix{&m.hidden, &m.fromVector, &m.fromHidden, &m.centroids} {
		if *matrix, data, err = encoder.ReadMatrix(data); err != nil {
			return err
		}
	}
	if m.Rows != m.encoder.Rows() {
		return errors.New("it was trained on another encoder")
	}
	m.records, m.characters = data[:recordSize*m.Rows], characters(data[recordSize*m.Rows:])
	return nil
}

// Version changes whenever the weights do.
func (m *Model) Version() string { return m.header.Version }

// Encoder returns the encoder that the model reads with.
func (m *Model) Encoder() *encoder.Encoder { return m.encoder }

// Text classifies plain text.
func (m *Model) Text(text string, opts Options) (Result, error) {
	return m.classify([]field{{text: text, weight: 1, hasLead: true}}, nil, opts)
}

// Page classifies a parsed page.
func (m *Model) Page(p *page.Page, opts Options) (Result, error) {
	if p.HTML == "" {
		return m.Text(p.Text, opts)
	}
	return m.classify(pageFields(p), siteSigns(p), opts)
}

func (m *Model) classify(fields []field, signs []sign, opts Options) (Result, error) {
	r := m.readings.Get().(*reading) //nolint:forcetypeassert // The pool holds nothing else.
	defer r.release()
	if !r.read(fields) {
		return Result{}, ErrNoWords
	}
	r.score(fields, signs)
	return Result{V3: r.topics(m.v3, opts), V2: r.topics(m.v2, opts), Filtering: r.filters(signs, opts)}, nil
}
