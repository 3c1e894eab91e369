package lookup

import (
	"sync"
	"time"
)

const (
	recentAge   = time.Minute
	recentBytes = 16 << 20 // of markup; the parsed pages take about twice that
)

// recentDocuments lets calls that follow one another, such as the three
// ad-tech scores of a page, share a fetch. The oldest page always goes first: a
// cache that prefers frequent keys would turn away the newest, which is the one
// about to be asked for.
type recentDocuments struct {
	mu    sync.Mutex
	byKey map[string]*recentDocument
	queue []*recentDocument
	bytes int
}

type recentDocument struct {
	key   string
	doc   *Document
	added time.Time
}

func (r *recentDocument) size() int { return max(len(r.doc.Response.Body), len(r.doc.HTML)) + 8<<10 }

func newRecentDocuments() *recentDocuments {
	return &recentDocuments{byKey: map[string]*recentDocument{}}
}

func (c *recentDocuments) get(key string) *Document {
	c.mu.Lock()
	defer c.mu.Unlock()
	if entry := c.byKey[key]; entry != nil && time.Since(entry.added) < recentAge {
		return entry.doc
	}
	return nil
}

func (c *recentDocuments) put(key string, doc *Document) {
	entry := &recentDocument{key: key, doc: doc, added: time.Now()}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byKey[key], c.queue, c.bytes = entry, append(c.queue, entry), c.bytes+entry.size()
	for len(c.queue) > 1 && (c.bytes > recentBytes || time.Since(c.queue[0].added) > recentAge) {
		oldest := c.queue[0]
		c.queue[0], c.queue, c.bytes = nil, c.queue[1:], c.bytes-oldest.size()
		if c.byKey[oldest.key] == oldest {
			delete(c.byKey, oldest.key)
		}
	}
}
