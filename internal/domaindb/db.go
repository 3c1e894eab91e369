package domaindb

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"sort"
	"strings"
	"sync"
	"time"

	"sitelens/internal/weburl"
)

// DB is an open file. It is safe for concurrent use. It holds the index in
// memory and reads one block for each look-up; a memory map would let a file
// that is overwritten in place crash the process.
type DB struct {
	file      *os.File
	info      os.FileInfo
	summary   summary
	shared    list
	index     list // of each block: its offset in 8 bytes, then its first key
	blocksEnd int64
	buffers   sync.Pool
}

// Open reads a file's index. The error wraps fs.ErrNotExist if there is no file.
func Open(path string) (*DB, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	db := &DB{file: file, buffers: sync.Pool{New: func() any { return new([]byte) }}}
	if err := db.readTables(); err != nil {
		return nil, errors.Join(db.named(err), file.Close())
	}
	return db, nil
}

func (db *DB) named(err error) error {
	return fmt.Errorf("offline database %s: %w", db.file.Name(), err)
}

func (db *DB) readTables() (err error) {
	if db.info, err = db.file.Stat(); err != nil {
		return err
	}
	var (
		header [headerBytes]byte
		footer [footerBytes]byte
	)
	if _, err := db.file.ReadAt(header[:], 0); err != nil || string(header[:len(magic)]) != magic {
		return errors.New("it is not a sitelens domain database")
	}
	if binary.LittleEndian.Uint32(header[len(magic):]) > version {
		return errors.New("a newer sitelens wrote it: upgrade this one")
	}
	end := db.info.Size() - footerBytes
	if _, err := db.file.ReadAt(footer[:], end); err != nil {
		return errDamaged
	}
	offset := func(i int) int64 { return int64(binary.LittleEndian.Uint64(footer[8*i:])) }
	start, indexAt, summaryAt := offset(0), offset(1), offset(2)
	if start < headerBytes || start > indexAt || indexAt > summaryAt || summaryAt > end {
		return errDamaged
	}
	tail := make([]byte, end-start)
	if _, err := db.file.ReadAt(tail, start); err != nil {
		return err
	}
	if checksum(checksum(0, tail), footer[:footerBytes-checksumBytes]) != binary.LittleEndian.Uint32(footer[footerBytes-checksumBytes:]) {
		return errDamaged
	}
	db.blocksEnd, db.shared, db.index = start, readList(tail[:indexAt-start]), readList(tail[indexAt-start:summaryAt-start])
	return json.Unmarshal(tail[summaryAt-start:], &db.summary)
}

// Close releases the file.
func (db *DB) Close() error { return db.file.Close() }

// Len returns the number of domains.
func (db *DB) Len() int { return db.summary.Domains }

// Size returns the file's length in bytes.
func (db *DB) Size() int64 { return db.info.Size() }

// Built returns when the file was written.
func (db *DB) Built() time.Time { return db.summary.Built }

// Leaders returns up to 32 domains whose first IAB v3 category has exactly this path, the best ranked first.
func (db *DB) Leaders(path string) []string { return strings.Fields(db.summary.Leaders[path]) }

// Terms returns every name that a record uses. Callers must not change the slice.
func (db *DB) Terms() []string { return db.summary.Terms }

// start returns where a block begins, and its first key.
func (db *DB) start(block int) (int64, []byte) {
	item := db.index.at(block)
	if len(item) < 8 {
		return db.blocksEnd, nil
	}
	return int64(binary.LittleEndian.Uint64(item)), item[8:]
}

// readBlock returns a block's entries, which lie in *buffer.
func (db *DB) readBlock(file io.ReaderAt, block int, buffer *[]byte) ([]byte, error) {
	from, _ := db.start(block)
	to, _ := db.start(block + 1)
	if from < 0 || to < from || to-from < checksumBytes || to > db.blocksEnd {
		return nil, errDamaged
	}
	if int64(cap(*buffer)) < to-from {
		*buffer = make([]byte, to-from+blockBytes)
	}
	data := (*buffer)[:to-from]
	if _, err := file.ReadAt(data, from); err != nil {
		return nil, err
	}
	entries := data[:len(data)-checksumBytes]
	if checksum(0, entries) != binary.LittleEndian.Uint32(data[len(entries):]) {
		return nil, errDamaged
	}
	return entries, nil
}

// nextEntry reads an entry, given the key before it in the block.
func nextEntry(c *cursor, previous []byte) (key, value []byte) {
	kept := c.number()
	c.bad = c.bad || kept > len(previous)
	return append(previous[:min(kept, len(previous))], c.sized()...), c.sized()
}

// Lookup finds a normalized host, with or without "www.". It does not look at the domains above it.
func (db *DB) Lookup(host string) (r Record, found bool, err error) {
	var wanted, seen [128]byte
	host = weburl.Site(host)
	want := appendKey(wanted[:0], host)
	block := sort.Search(db.index.len(), func(i int) bool {
		_, first := db.start(i)
		return bytes.Compare(first, want) > 0
	}) - 1
	if block < 0 {
		return r, false, nil
	}
	buffer := db.buffers.Get().(*[]byte)
	defer db.buffers.Put(buffer)
	entries, err := db.readBlock(db.file, block, buffer)
	for c, key := (cursor{data: entries}), seen[:0]; len(c.data) > 0; {
		var value []byte
		key, value = nextEntry(&c, key)
		if order := bytes.Compare(key, want); order >= 0 {
			if found = order == 0; found {
				r, err = db.record(host, value, nil)
			}
			break
		}
	}
	if err != nil {
		return Record{}, false, db.named(err)
	}
	return r, found, nil
}

// record decodes a value. decoded, if not nil, keeps the shared profiles between calls.
func (db *DB) record(domain string, value []byte, decoded []*Profile) (r Record, err error) {
	rank, country, number, profile := splitValue(value, &db.shared)
	if country >= len(db.summary.Terms) {
		return r, errDamaged
	}
	r = Record{Domain: domain, Rank: max(rank-1, 0), Ranked: rank > 0, Country: db.summary.Terms[country]}
	keep := number > 0 && number <= len(decoded)
	if keep && decoded[number-1] != nil {
		r.Profile = decoded[number-1]
	} else if r.Profile, err = readProfile(profile, db.summary.Terms); keep {
		decoded[number-1] = r.Profile
	}
	return r, err
}

// All yields every record, each domain directly before its subdomains. An error is the last item.
func (db *DB) All() iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		var buffer, key, value, name []byte
		decoded, file := make([]*Profile, db.shared.len()), &readAhead{file: db.file}
		for block := range db.index.len() {
			entries, err := db.readBlock(file, block, &buffer)
			for c := (cursor{data: entries}); len(c.data) > 0 && err == nil; {
				var r Record
				key, value = nextEntry(&c, key)
				name = appendReversed(name[:0], key, labelEnd, '.')
				if r, err = db.record(string(name), value, decoded); err == nil && !yield(r, nil) {
					return
				}
			}
			if err != nil {
				yield(Record{}, db.named(err))
				return
			}
		}
	}
}

// readAhead serves reads that go forward through a file with few system calls.
type readAhead struct {
	file   io.ReaderAt
	window []byte
	at     int64
}

func (r *readAhead) ReadAt(p []byte, at int64) (int, error) {
	if at < r.at || at+int64(len(p)) > r.at+int64(len(r.window)) {
		if cap(r.window) < len(p) {
			r.window = make([]byte, len(p)+256<<10)
		}
		n, err := r.file.ReadAt(r.window[:cap(r.window)], at)
		if r.window, r.at = r.window[:n], at; n < len(p) {
			return 0, err
		}
	}
	return copy(p, r.window[at-r.at:]), nil
}
