package rank

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"sitelens/internal/sortedlines"
	"sitelens/internal/sources"
	"sitelens/internal/table"
	"sitelens/internal/weburl"
)

// trendSpan is the least age at which earlier ranks give way to later ones,
// which keeps them one to two months old however often the list is pulled.
const trendSpan = 30 * 24 * time.Hour

func convert(in *sources.Input) (data []byte, entries int, err error) {
	var (
		rows []sortedlines.Row
		list List
	)
	for file, err := range in.Files() {
		if err == nil {
			rows, list.Kind, err = read(in, file, rows)
		}
		if err != nil {
			return nil, 0, err
		}
	}
	list.rows, entries = sortedlines.Build(rows)
	previous, err := load(in.Previous)
	if err != nil || previous.Kind != list.Kind {
		previous = &List{} // ranks of two publishers do not compare
	}
	data, same, err := list.after(previous, in)
	if same && entries > 0 {
		data = in.Previous
	}
	return data, entries, err
}

// read appends the rows of one file.
func read(in *sources.Input, file io.Reader, rows []sortedlines.Row) (_ []sortedlines.Row, kind string, _ error) {
	file, added := withHeader(file)
	kind = Tranco
	for row, err := range table.Read(file,
		table.Column{Names: []string{"domain", "origin", "host", "site"}, NeedsHeader: true},
		table.Column{Names: []string{"rank", "GlobalRank"}},
		table.Column{Names: []string{"RefSubNets"}, Optional: true},
	) {
		if bad, ok := errors.AsType[*table.RowError](err); ok {
			in.Reject(bad.Line-added, bad.Err)
			continue
		} else if err != nil {
			return nil, "", err
		}
		host, hostErr := hostOf(row.Values[0])
		n, rankErr := parseRank(row.Values[1])
		if err := cmp.Or(hostErr, rankErr); err != nil {
			in.Reject(row.Line-added, err)
			continue
		}
		if row.Values[2] != "" {
			kind = Majestic
		} else if strings.Contains(row.Values[0], "://") {
			kind = CrUX
		}
		rows = append(rows, sortedlines.Row{Key: strings.Clone(strings.TrimPrefix(host, "www.")), Value: padded(n)})
	}
	return rows, kind, nil
}

const padding = 1_000_000_000

// padded writes a rank so that the best one sorts first.
func padded(rank int) string { return strconv.Itoa(padding + rank) }

func hostOf(cell string) (string, error) {
	if !strings.Contains(cell, "/") {
		return weburl.Host(cell)
	}
	t, err := weburl.Parse(cell)
	if err != nil {
		return "", err
	}
	return t.Hostname(), nil
}

// withHeader gives a header to Tranco's list, which has none, and counts the lines it added.
func withHeader(file io.Reader) (_ io.Reader, added int) {
	r := bufio.NewReader(file)
	head, _ := r.Peek(1024) // an error comes again when the rows are read
	m := regexp.MustCompile(`(?m)^\x{FEFF}?([,;\t]*) *"?\d+(?:\.0)?"? *([,;\t|])`).FindSubmatchIndex(head)
	if m == nil || regexp.MustCompile(`(?i)domain"?\s*(?:[,;\t|]|$)`).Match(head[:m[0]]) {
		return r, 0
	}
	// A title above the first row stays above the header.
	start := string(head[:m[3]]) + "rank" + string(head[m[4]:m[5]]) + "domain\n"
	_, _ = r.Discard(m[2]) // these bytes are in the buffer
	return io.MultiReader(strings.NewReader(start), r), 1
}

// parseRank also reads a number as a spreadsheet shows it: 1,500 or 1.500 or 1500.0.
func parseRank(cell string) (int, error) {
	n, err := strconv.Atoi(cell)
	if err != nil {
		groups := strings.FieldsFunc(strings.TrimSuffix(cell, ".0"), func(r rune) bool { return strings.ContainsRune(",. \u00a0\u202f", r) })
		if len(groups) > 0 && !slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 }) {
			n, err = strconv.Atoi(strings.Join(groups, ""))
		}
	}
	if err != nil || n < 1 || n >= padding {
		return 0, fmt.Errorf("the rank %.20q is not a whole number from 1", cell)
	}
	return n, nil
}

// after writes l with the history of previous, and reports whether their ranks are the same.
func (l *List) after(previous *List, in *sources.Input) (data []byte, same bool, err error) {
	l.EarlierAt, l.NextAt = previous.EarlierAt, previous.NextAt
	carry := func(old Entry) (earlier, next int) { return old.Earlier, old.next }
	switch {
	case len(previous.rows) == 0:
	case previous.EarlierAt.IsZero():
		l.EarlierAt, l.NextAt = in.PreviousAt, in.PreviousAt
		carry = func(old Entry) (int, int) { return old.Rank, old.Rank }
	case in.Now.Sub(previous.NextAt) >= trendSpan:
		l.EarlierAt, l.NextAt = previous.NextAt, in.PreviousAt
		carry = func(old Entry) (int, int) { return old.next, old.Rank }
	}
	if data, err = json.Marshal(l); err != nil {
		return nil, false, err
	}
	data = append(append(make([]byte, 0, len(data)+len(l.rows)), data...), '\n')

	nextOld, stop := iter.Pull2(previous.rows.All())
	defer stop()
	oldHost, oldValue, more := nextOld()
	same = bytes.Count(previous.rows, []byte{'\n'}) == bytes.Count(l.rows, []byte{'\n'})
	for host, padded := range l.rows.All() {
		for more && oldHost < host {
			oldHost, oldValue, more = nextOld()
		}
		var old Entry
		if oldHost == host {
			old = parseEntry(oldValue)
		}
		rank := parseEntry(padded).Rank - padding
		same = same && old.Rank == rank
		data = appendCell(append(data, host...), rank)
		if earlier, next := carry(old); earlier+next > 0 {
			data = appendCell(appendCell(data, earlier), next)
		}
		data = append(data, '\n')
	}
	return data, same, nil
}

func appendCell(data []byte, n int) []byte {
	return strconv.AppendInt(append(data, '\t'), int64(n), 10)
}
