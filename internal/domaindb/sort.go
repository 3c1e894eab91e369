package domaindb

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
)

// defaultRunBytes is how many bytes of entries are sorted in memory before they go to a file.
const defaultRunBytes = 64 << 20

// entry is an encoded record.
type entry struct{ key, value []byte }

func readEntry(data []byte) entry {
	c := cursor{data: data}
	return entry{c.sized(), c.sized()}
}

// A run gives entries in key order, each valid until the next call, and then one with no key.
type run func() (entry, error)

// sorter sorts more entries than fit in memory. Entries of one key keep their order.
type sorter struct {
	dir      string
	runBytes int
	held     []byte
	slots    []slot
	files    []*os.File
}

// slot holds the start of an entry's key, which settles most comparisons without a look at the entry.
type slot struct {
	high, low  uint64
	start, end uint32
}

func (s *sorter) add(key, value []byte) error {
	var prefix [16]byte
	copy(prefix[:], key)
	start := len(s.held)
	s.held = appendSized(appendSized(s.held, key), value)
	s.slots = append(s.slots, slot{binary.BigEndian.Uint64(prefix[:]), binary.BigEndian.Uint64(prefix[8:]), uint32(start), uint32(len(s.held))})
	if len(s.held) < s.runBytes {
		return nil
	}
	return s.spill()
}

func (s *sorter) sort() {
	slices.SortFunc(s.slots, func(a, b slot) int {
		switch {
		case a.high != b.high:
			return cmp.Compare(a.high, b.high)
		case a.low != b.low:
			return cmp.Compare(a.low, b.low)
		}
		return cmp.Or(bytes.Compare(readEntry(s.held[a.start:]).key, readEntry(s.held[b.start:]).key), cmp.Compare(a.start, b.start))
	})
}

func (s *sorter) spill() error {
	file, err := os.CreateTemp(s.dir, "run")
	if err != nil {
		return err
	}
	_ = os.Remove(file.Name()) // where an open file can be removed, even a killed process leaves none behind
	s.files = append(s.files, file)
	s.sort()
	out := bufio.NewWriterSize(file, 1<<20)
	for _, slot := range s.slots {
		_, _ = out.Write(appendSized(out.AvailableBuffer(), s.held[slot.start:slot.end])) // Flush reports the first error
	}
	s.held, s.slots = s.held[:0], s.slots[:0]
	return out.Flush()
}

// runs returns all that was added, the earliest first.
func (s *sorter) runs() []run {
	var runs []run
	for _, file := range s.files {
		runs = append(runs, fileRun(bufio.NewReaderSize(io.NewSectionReader(file, 0, 1<<62), 256<<10)))
	}
	s.sort()
	rest := s.slots
	return append(runs, func() (e entry, _ error) {
		if len(rest) > 0 {
			e, rest = readEntry(s.held[rest[0].start:]), rest[1:]
		}
		return e, nil
	})
}

func fileRun(r *bufio.Reader) run {
	var buffer []byte
	return func() (entry, error) {
		size, err := binary.ReadUvarint(r)
		if errors.Is(err, io.EOF) {
			return entry{}, nil
		} else if err != nil {
			return entry{}, err
		}
		buffer = slices.Grow(buffer[:0], int(size))[:size]
		_, err = io.ReadFull(r, buffer)
		return readEntry(buffer), err
	}
}

func (s *sorter) close() (err error) {
	for _, file := range s.files {
		err = errors.Join(err, file.Close())
	}
	return err
}

// merge emits each key once, in order, with its value from the last run that has it.
func merge(ctx context.Context, runs []run, emit func(entry)) error {
	type head struct {
		entry
		run int
	}
	var heads []head // in order; there are too few for a heap to pay
	advance := func(run int) error {
		e, err := runs[run]()
		if err == nil && len(e.key) > 0 {
			at, _ := slices.BinarySearchFunc(heads, head{e, run}, func(a, b head) int {
				return cmp.Or(bytes.Compare(b.key, a.key), cmp.Compare(b.run, a.run))
			})
			heads = slices.Insert(heads, at, head{e, run})
		}
		return err
	}
	for run := range runs {
		if err := advance(run); err != nil {
			return err
		}
	}
	var latest entry
	for n := 0; len(heads) > 0; n++ {
		least := heads[len(heads)-1]
		heads = heads[:len(heads)-1]
		if n > 0 && !bytes.Equal(latest.key, least.key) {
			emit(latest)
		}
		latest = entry{append(latest.key[:0], least.key...), append(latest.value[:0], least.value...)}
		if err := advance(least.run); err != nil {
			return err
		}
		if n%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if len(latest.key) > 0 {
		emit(latest)
	}
	return nil
}
