package domaindb

import (
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"
)

// recheckAfter is how long a new file can go unnoticed.
const recheckAfter = 50 * time.Millisecond

// Live follows whichever file is at a path. It is safe for concurrent use.
type Live struct {
	path string

	mu      sync.Mutex
	checked time.Time
	seen    os.FileInfo
	db      *DB
	err     error
}

// Follow returns a Live. It opens nothing yet.
func Follow(path string) *Live { return &Live{path: path} }

// Current returns the database, or nil if there is no file. Do not close it: a
// replaced one closes when its last reader has let go of it. If a new file does
// not open, the one before it stays.
func (l *Live) Current() (*DB, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.checked) < recheckAfter {
		return l.db, l.err
	}
	l.checked = time.Now()
	switch info, err := os.Stat(l.path); {
	case errors.Is(err, fs.ErrNotExist):
		l.db, l.err, l.seen = nil, nil, nil
	case !unchanged(l.seen, info):
		l.seen = info
		if db, err := Open(l.path); err == nil || l.db == nil {
			l.db, l.err = db, err
		}
	}
	return l.db, l.err
}

func unchanged(a, b os.FileInfo) bool {
	return a != nil && b != nil && os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
