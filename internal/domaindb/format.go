package domaindb

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"time"
)

const (
	magic   = "sitelensdomaindb"
	version = 1
	// headerBytes holds the magic and the version; footerBytes the offsets of
	// the profiles, the index and the summary, and one checksum for those three and the offsets.
	headerBytes = 16 + 4
	footerBytes = 3*8 + checksumBytes

	checksumBytes = 4
	// blockBytes is the size at which a block ends. Larger ones shrink the index and slow each look-up.
	blockBytes = 1024
	// maxShared and maxTerms bound the two tables, and so the memory of a writer.
	maxShared = 1 << 18
	maxTerms  = 1 << 18

	confidenceSteps = 20
)

var errDamaged = errors.New("the file is damaged")

// summary is the file's JSON section.
type summary struct {
	Domains int       `json:"domains"`
	Built   time.Time `json:"built"`
	// Terms holds each name once. Term 0 is empty.
	Terms []string `json:"terms"`
	// Leaders maps an IAB v3 path to its best-ranked domains, parted by spaces.
	Leaders map[string]string `json:"leaders"`
}

func checksum(sum uint32, data []byte) uint32 {
	return crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), data)
}

func appendNumber(dst []byte, n int) []byte { return binary.AppendUvarint(dst, uint64(n)) }

func appendSized(dst, data []byte) []byte { return append(appendNumber(dst, len(data)), data...) }

// cursor reads encoded bytes. Past their end it gives zeros and sets bad.
type cursor struct {
	data []byte
	bad  bool
}

func (c *cursor) number() int {
	if len(c.data) > 0 && c.data[0] < 0x80 {
		n := c.data[0]
		c.data = c.data[1:]
		return int(n)
	}
	n, size := binary.Uvarint(c.data)
	if size <= 0 || n > math.MaxInt32 {
		c.data, c.bad = nil, true
		return 0
	}
	c.data = c.data[size:]
	return int(n)
}

func (c *cursor) sized() []byte {
	n := c.number()
	if n > len(c.data) {
		c.data, c.bad = nil, true
		return nil
	}
	part := c.data[:n]
	c.data = c.data[n:]
	return part
}

func (c *cursor) term(terms []string) string {
	if n := c.number(); n < len(terms) {
		return terms[n]
	}
	c.bad = true
	return ""
}

// list is a table of byte strings that is read where it lies: a count, the
// offset at which each ends, and then the strings.
type list struct{ ends, data []byte }

func (l *list) add(item []byte) {
	l.data = append(l.data, item...)
	l.ends = binary.LittleEndian.AppendUint32(l.ends, uint32(len(l.data)))
}

func (l *list) len() int { return len(l.ends) / 4 }

// at gives nil for an item that the list does not hold.
func (l *list) at(i int) []byte {
	if i >= l.len() {
		return nil
	}
	start, end := uint32(0), binary.LittleEndian.Uint32(l.ends[4*i:])
	if i > 0 {
		start = binary.LittleEndian.Uint32(l.ends[4*i-4:])
	}
	if start > end || int(end) > len(l.data) {
		return nil
	}
	return l.data[start:end]
}

func (l *list) bytes() []byte { return append(appendSized(nil, l.ends), l.data...) }

func readList(section []byte) list {
	c := cursor{data: section}
	ends := c.sized()
	return list{ends, c.data}
}

// tables gives terms and profiles their numbers while a file is written.
type tables struct {
	terms       []string
	termNumbers map[string]int
	shared      list
	sharedAt    map[string]int
	scratch     []byte
}

func newTables() *tables {
	return &tables{terms: []string{""}, termNumbers: map[string]int{"": 0}, sharedAt: map[string]int{}}
}

func (t *tables) appendTerm(dst []byte, term string) []byte {
	n, ok := t.termNumbers[term]
	if !ok {
		n, term = len(t.terms), string([]byte(term)) // a copy lets the line that it came from go
		t.terms, t.termNumbers[term] = append(t.terms, term), n
	}
	return appendNumber(dst, n)
}

// appendValue appends all of a record but its domain.
func (t *tables) appendValue(dst []byte, r Record) []byte {
	rank := 0
	if r.Ranked {
		rank = r.Rank + 1
	}
	dst = t.appendTerm(appendNumber(dst, rank), r.Country)
	t.scratch = t.appendProfile(t.scratch[:0], r.Profile)
	number, ok := t.sharedAt[string(t.scratch)]
	switch {
	case ok:
	case t.shared.len() == maxShared:
		return append(appendNumber(dst, 0), t.scratch...)
	default:
		t.shared.add(t.scratch)
		number = t.shared.len()
		t.sharedAt[string(t.scratch)] = number
	}
	return appendNumber(dst, number)
}

func (t *tables) appendProfile(dst []byte, p *Profile) []byte {
	for _, labels := range [...][]Label{p.V3, p.V2, p.Filtering} {
		dst = appendNumber(dst, len(labels))
		for _, label := range labels {
			dst = appendNumber(t.appendTerm(dst, label.Name), int(math.Round(label.Confidence*confidenceSteps)))
		}
	}
	dst = appendNumber(dst, len(p.Personas))
	for _, persona := range p.Personas {
		dst = t.appendTerm(dst, persona)
	}
	return t.appendTerm(dst, p.Language)
}

// splitValue reads a value's numbers, and finds its encoded profile. number is 0 unless that is shared.
func splitValue(value []byte, shared *list) (rank, country, number int, profile []byte) {
	c := cursor{data: value}
	rank, country, number = c.number(), c.number(), c.number()
	if number > 0 {
		return rank, country, number, shared.at(number - 1)
	}
	return rank, country, 0, c.data
}

func readProfile(data []byte, terms []string) (*Profile, error) {
	c, p := cursor{data: data}, new(Profile)
	for _, labels := range [...]*[]Label{&p.V3, &p.V2, &p.Filtering} {
		for n := c.number(); n > 0 && !c.bad; n-- {
			*labels = append(*labels, Label{c.term(terms), float64(c.number()) / confidenceSteps})
		}
	}
	for n := c.number(); n > 0 && !c.bad; n-- {
		p.Personas = append(p.Personas, c.term(terms))
	}
	if p.Language = c.term(terms); c.bad {
		return nil, errDamaged
	}
	return p, nil
}
