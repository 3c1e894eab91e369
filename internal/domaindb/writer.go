package domaindb

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const leadersKept = 32

// Writer takes records in any order, in bounded memory, and then puts a new file in place of the old.
type Writer struct {
	path, dir  string
	tables     *tables
	sorter     sorter
	key, value []byte
}

// Create starts a database for path. Call Close when done, whether or not it was committed.
func Create(path string) (*Writer, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(filepath.Dir(path), ".sitelens-db-")
	if err != nil {
		return nil, err
	}
	return &Writer{path: path, dir: dir, tables: newTables(), sorter: sorter{dir: dir, runBytes: defaultRunBytes}}, nil
}

// Close removes the temporary files.
func (w *Writer) Close() error { return errors.Join(w.sorter.close(), os.RemoveAll(w.dir)) }

// Add takes a record whose Domain came from [Name]. Of two for one domain, the later wins.
func (w *Writer) Add(r Record) error {
	w.key, w.value = appendKey(w.key[:0], r.Domain), w.tables.appendValue(w.value[:0], r)
	if len(w.tables.terms) > maxTerms {
		return fmt.Errorf("there are over %d different category, persona and country names", maxTerms)
	}
	return w.sorter.add(w.key, w.value)
}

// Commit writes the file, whole or not at all, and returns its number of domains.
// Unless replace is set, the old file's other domains stay.
func (w *Writer) Commit(ctx context.Context, replace bool) (int, error) {
	before, _ := os.Stat(w.path) // nil if there is no file
	temporary := filepath.Join(w.dir, "new")
	count, err := w.write(ctx, temporary, replace)
	if err != nil {
		return 0, err
	}
	if now, _ := os.Stat(w.path); now != nil && !unchanged(before, now) {
		return 0, fmt.Errorf("another command changed %s meanwhile: run this one again", w.path)
	}
	if err := os.Rename(temporary, w.path); err != nil {
		return 0, err
	}
	time.Sleep(recheckAfter) // from then on, every server on this machine answers from it
	return count, nil
}

func (w *Writer) write(ctx context.Context, path string, replace bool) (int, error) {
	var runs []run
	if !replace {
		old, err := Open(w.path)
		if err == nil {
			defer old.Close()
			next, stop := iter.Pull2(old.All())
			defer stop()
			runs = append(runs, w.recoded(next))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return 0, err
		}
	}
	file, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	out := &fileWriter{out: bufio.NewWriterSize(file, 1<<20), tables: w.tables, leaders: map[int][]leader{}}
	out.write(binary.LittleEndian.AppendUint32([]byte(magic), version))
	if err := merge(ctx, append(runs, w.sorter.runs()...), out.add); err != nil {
		return 0, err
	}
	return out.count, errors.Join(out.finish(), file.Sync(), file.Close())
}

// recoded reads another file's records as entries of this one.
func (w *Writer) recoded(next func() (Record, error, bool)) run {
	var e entry
	return func() (entry, error) {
		r, err, more := next()
		if !more || err != nil {
			return entry{}, err
		}
		e = entry{appendKey(e.key[:0], r.Domain), w.tables.appendValue(e.value[:0], r)}
		return e, nil
	}
}

// fileWriter lays out entries that come in key order.
type fileWriter struct {
	out             *bufio.Writer
	tables          *tables
	offset          int64
	block, previous []byte
	index           list
	count           int
	leaders         map[int][]leader // by term
}

type leader struct {
	rank   int
	domain string
}

func (f *fileWriter) write(data []byte) {
	_, _ = f.out.Write(data) // Flush reports the first error
	f.offset += int64(len(data))
}

func (f *fileWriter) add(e entry) {
	if len(f.block) == 0 {
		f.previous = f.previous[:0]
		f.index.add(append(binary.LittleEndian.AppendUint64(nil, uint64(f.offset)), e.key...))
	}
	kept := 0
	for kept < min(len(e.key), len(f.previous)) && e.key[kept] == f.previous[kept] {
		kept++
	}
	f.block = appendSized(appendSized(appendNumber(f.block, kept), e.key[kept:]), e.value)
	f.previous = append(f.previous[:0], e.key...)
	if f.count++; len(f.block) >= blockBytes {
		f.endBlock()
	}
	f.rank(e)
}

func (f *fileWriter) endBlock() {
	if len(f.block) > 0 {
		f.write(binary.LittleEndian.AppendUint32(f.block, checksum(0, f.block)))
		f.block = f.block[:0]
	}
}

// rank keeps the entry if it is among the best of its first IAB v3 category.
func (f *fileWriter) rank(e entry) {
	rank, _, _, profile := splitValue(e.value, &f.tables.shared)
	c := cursor{data: profile}
	if c.number() == 0 {
		return
	}
	term := c.number()
	best := f.leaders[term]
	if len(best) == leadersKept && rank <= best[leadersKept-1].rank {
		return
	}
	best = append(best, leader{rank, string(appendReversed(nil, e.key, labelEnd, '.'))})
	slices.SortStableFunc(best, func(a, b leader) int { return cmp.Compare(b.rank, a.rank) })
	f.leaders[term] = best[:min(len(best), leadersKept)]
}

func (f *fileWriter) finish() error {
	f.endBlock()
	s := summary{Domains: f.count, Built: time.Now().UTC(), Terms: f.tables.terms, Leaders: map[string]string{}}
	for term, best := range f.leaders {
		names := make([]string, len(best))
		for i, l := range best {
			names[i] = l.domain
		}
		s.Leaders[s.Terms[term]] = strings.Join(names, " ")
	}
	text, err := json.Marshal(s)
	var (
		footer []byte
		sum    uint32
	)
	for _, section := range [][]byte{f.tables.shared.bytes(), f.index.bytes(), text} {
		footer, sum = binary.LittleEndian.AppendUint64(footer, uint64(f.offset)), checksum(sum, section)
		f.write(section)
	}
	f.write(binary.LittleEndian.AppendUint32(footer, checksum(sum, footer)))
	return errors.Join(err, f.out.Flush())
}
