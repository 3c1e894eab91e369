package domaindb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"sitelens/internal/table"
	"sitelens/internal/taxonomy"
)

const (
	tiers = 4
	// The positions of the columns.
	v2Column, v3Column                                     = 1, 1 + tiers
	filterColumn, personaColumn, rankColumn, countryColumn = 9, 10, 11, 12

	maxCellBytes = 4096
)

// Columns returns the 13 headers of the CSV form.
func Columns() []string {
	return strings.Fields(`domain iab_v2_tier1 iab_v2_tier2 iab_v2_tier3 iab_v2_tier4 iab_v3_tier1 iab_v3_tier2 iab_v3_tier3 iab_v3_tier4
		web_filtering_category personas open_page_rank country`)
}

// Cells returns the record's CSV row. Several categories line up by position across the tier columns.
func (r Record) Cells() []string {
	rank := ""
	if r.Ranked {
		rank = strconv.FormatFloat(float64(r.Rank)/100, 'f', -1, 64)
	}
	cells := appendTiers(appendTiers(append(make([]string, 0, countryColumn+1), r.Domain), r.V2), r.V3)
	return append(cells, strings.Join(Names(r.Filtering), "|"), strings.Join(r.Personas, "|"), rank, r.Country)
}

// Names returns the labels' names, and never nil.
func Names(labels []Label) []string {
	names := make([]string, len(labels))
	for i, label := range labels {
		names[i] = label.Name
	}
	return names
}

func appendTiers(cells []string, labels []Label) []string {
	rests, names := Names(labels), make([]string, len(labels))
	for range tiers {
		for i := range rests {
			names[i], rests[i], _ = strings.Cut(rests[i], taxonomy.Separator)
		}
		cells = append(cells, strings.TrimRight(strings.Join(names, "|"), "|"))
	}
	return cells
}

// WriteCSV writes records in the 13 columns.
func WriteCSV(w io.Writer, records iter.Seq2[Record, error]) error {
	out := table.NewWriter(w)
	_ = out.Write(Columns()...) // Flush reports the first error
	for r, err := range records {
		if err == nil {
			err = out.Write(r.Cells()...)
		}
		if err != nil {
			return err
		}
	}
	return out.Flush()
}

// ImportCSV adds the rows of a table with the columns of [Columns], of which
// only the domain and one category are needed. It counts them, and skips bad
// lines unless they are as many as the good ones.
func (w *Writer) ImportCSV(ctx context.Context, r io.Reader) (added int, bad *table.BadLines, err error) {
	var columns []table.Column
	for i, name := range Columns() {
		columns = append(columns, table.Column{Names: []string{name}, Optional: i > 0, NeedsHeader: i == 0})
	}
	bad, rows := new(table.BadLines), newRowReader()
	for row, err := range table.Read(r, columns...) {
		if err != nil && bad.Note(err) {
			continue
		} else if err != nil {
			return 0, bad, err
		}
		record, err := rows.record(row.Values)
		if err != nil {
			bad.Add(row.Line, err)
			continue
		}
		if err := w.Add(record); err != nil {
			return 0, bad, err
		}
		if added++; added%4096 == 0 && ctx.Err() != nil {
			return 0, bad, ctx.Err()
		}
	}
	if added+bad.Count == 0 {
		return 0, bad, errors.New("it has no rows")
	}
	if added <= bad.Count {
		return 0, bad, fmt.Errorf("it has %d good rows and %d bad ones", added, bad.Count)
	}
	return added, bad, nil
}

// rowReader reuses one profile, so a record is valid only until the next.
type rowReader struct {
	v2, v3, filtering *pathReader
	profile           Profile
}

func newRowReader() *rowReader {
	return &rowReader{v2: newPathReader(taxonomy.IABv2()), v3: newPathReader(taxonomy.IABv3()), filtering: newPathReader(taxonomy.Filtering())}
}

func (rr *rowReader) record(cells []string) (r Record, err error) {
	if r.Domain, err = Name(cells[0]); err != nil {
		return r, err
	}
	if _, path, _ := strings.Cut(strings.Replace(cells[0], "://", "", 1), "/"); path != "" {
		return r, errors.New("the domain has a path")
	}
	for _, cell := range cells {
		if len(cell) > maxCellBytes {
			return r, fmt.Errorf("a cell has over %d bytes", maxCellBytes)
		}
	}
	p := &rr.profile
	var v2Err, v3Err error
	p.V2, v2Err = rr.v2.labels(cells[v2Column:][:tiers])
	p.V3, v3Err = rr.v3.labels(cells[v3Column:][:tiers])
	p.Filtering, err = rr.filtering.labels(cells[filterColumn:][:1])
	if err := errors.Join(v2Err, v3Err, err); err != nil {
		return r, err
	}
	if len(p.V2)+len(p.V3)+len(p.Filtering) == 0 {
		return r, errors.New("the row has no category")
	}
	p.Personas = p.Personas[:0]
	for name := range strings.SplitSeq(cells[personaColumn], "|") {
		if name = strings.TrimSpace(name); name != "" {
			p.Personas = append(p.Personas, name)
		}
	}
	r.Profile, r.Country = p, cells[countryColumn]
	if text := cells[rankColumn]; !unknownRank(text) {
		rank, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		if err != nil || math.IsNaN(rank) || rank < 0 || rank > 10 {
			return r, fmt.Errorf("open_page_rank %.20q is not a number from 0 to 10", text)
		}
		r.Rank, r.Ranked = int(math.Round(rank*100)), true
	}
	return r, nil
}

// unknownRank reports whether a cell is one of the ways in which exports write that there is no number.
func unknownRank(cell string) bool {
	return slices.Contains([]string{"", "-", "n/a", "#n/a", "na", "nan", "null", "none"}, strings.ToLower(cell))
}

// pathReader joins tier cells into paths. It remembers them, since millions of rows have a few thousand.
type pathReader struct {
	tree *taxonomy.Tree
	seen map[string][]Label
	key  []byte
}

func newPathReader(tree *taxonomy.Tree) *pathReader {
	return &pathReader{tree: tree, seen: map[string][]Label{}}
}

func (p *pathReader) labels(cells []string) ([]Label, error) {
	p.key = p.key[:0]
	for _, cell := range cells {
		p.key = append(append(p.key, cell...), 0)
	}
	if labels, ok := p.seen[string(p.key)]; ok {
		return labels, nil
	}
	paths, err := p.paths(cells)
	if err != nil {
		return nil, err
	}
	var labels []Label
	for _, path := range paths {
		if node, ok := p.tree.ByPath(path); ok {
			path = node.Path
		}
		if path != "" && !slices.Contains(labels, Label{Name: path}) {
			labels = append(labels, Label{Name: path})
		}
	}
	if len(p.seen) == maxShared {
		clear(p.seen)
	}
	p.seen[string(p.key)] = labels
	return labels, nil
}

// paths puts each name below the one at its position in the tier before. If the
// taxonomy has it below another of that tier, as where a file lists each tier's
// names only once, it goes there.
func (p *pathReader) paths(cells []string) (paths []string, err error) {
	var above []string
	for tier, cell := range cells {
		names := strings.Split(cell, "|")
		for i, name := range names {
			name = taxonomy.CleanPath(name)
			if names[i] = name; name == "" || tier == 0 {
				continue
			}
			fits := func(parent string) bool {
				_, ok := p.tree.ByPath(parent + taxonomy.Separator + name)
				return ok
			}
			at := slices.IndexFunc(above, fits)
			if i < len(above) && (at < 0 || fits(above[i])) {
				at = i
			}
			if at < 0 || above[at] == "" {
				return nil, fmt.Errorf("%.80q in tier %d has nothing above it", name, tier+1)
			}
			names[i] = above[at] + taxonomy.Separator + name
			if at < len(paths) && paths[at] == above[at] {
				paths[at] = names[i]
			} else if shorter := slices.Index(paths, above[at]); shorter >= 0 {
				paths[shorter] = names[i]
			} else {
				paths = append(paths, names[i])
			}
		}
		if above = names; tier == 0 {
			paths = slices.Clone(names)
		}
	}
	return paths, nil
}
