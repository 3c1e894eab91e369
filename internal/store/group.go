package store

import (
	"context"
	"sync"
	"time"
)

// groupTimeout bounds one shared transaction, so that a PostgreSQL that stops
// answering fails its callers instead of collecting them.
const groupTimeout = 20 * time.Second

// groupPause is the longest wait for a round's callers to return, about the time of one commit.
const groupPause = 200 * time.Microsecond

// Group lets concurrent callers share one transaction, and so one flush to
// disk. Those who arrive during a commit form the next group; a lone caller
// waits for nobody.
type Group[In, Out any] struct {
	db         *DB
	apply      func(ctx context.Context, tx *Tx, in []In, out []Out) error
	statements statementCache // used by drain alone

	mu      sync.Mutex
	next    *groupRound[In, Out]
	last    chan struct{} // closed when the newest round is done
	running bool
	awaited int // arrivals until back is closed
	back    chan struct{}
}

type groupRound[In, Out any] struct {
	in   []In
	out  []Out
	err  error
	done chan struct{}
}

// NewGroup returns a Group whose apply writes in and sets out[i] for each in[i].
// An error from apply fails the whole group, so one item's refusal belongs in out.
func NewGroup[In, Out any](db *DB, apply func(ctx context.Context, tx *Tx, in []In, out []Out) error) *Group[In, Out] {
	return &Group[In, Out]{db: db, apply: apply, statements: statementCache{}}
}

// Do returns once item is committed or has failed. It cannot be cancelled,
// because the caller must learn which of the two happened.
func (g *Group[In, Out]) Do(item In) (Out, error) {
	g.mu.Lock()
	round, index := g.add(item)
	g.mu.Unlock()

	<-round.done
	if round.err != nil {
		var none Out
		return none, round.err
	}
	return round.out[index], nil
}

// offer queues item without waiting, unless too many are waiting already.
func (g *Group[In, Out]) offer(item In) bool {
	const most = 4096
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.next != nil && len(g.next.in) >= most {
		return false
	}
	g.add(item)
	return true
}

// flush waits for all that has been queued so far.
func (g *Group[In, Out]) flush() {
	g.mu.Lock()
	last := g.last
	g.mu.Unlock()
	if last != nil {
		<-last
	}
}

// add needs g.mu held.
func (g *Group[In, Out]) add(item In) (round *groupRound[In, Out], index int) {
	if g.next == nil {
		g.next = &groupRound[In, Out]{done: make(chan struct{})}
		g.last = g.next.done
	}
	g.next.in = append(g.next.in, item)
	if g.awaited--; g.awaited == 0 {
		close(g.back)
	}
	if !g.running {
		g.running = true
		go g.drain()
	}
	return g.next, len(g.next.in) - 1
}

func (g *Group[In, Out]) drain() {
	for {
		g.mu.Lock()
		round := g.next
		g.next, g.running = nil, round != nil
		g.mu.Unlock()
		if round == nil {
			return
		}
		round.out = make([]Out, len(round.in))
		round.err = g.commit(round)
		g.release(round)
	}
}

// release wakes a round's callers and, under load, gives them a moment to come
// back. Without it they split into many small rounds, each with a flush to pay for.
func (g *Group[In, Out]) release(round *groupRound[In, Out]) {
	if len(round.in) < 2 {
		close(round.done)
		return
	}
	back := make(chan struct{})
	g.mu.Lock()
	g.awaited, g.back = len(round.in), back
	g.mu.Unlock()
	close(round.done)
	select {
	case <-back:
	case <-time.After(groupPause):
	}
}

func (g *Group[In, Out]) commit(round *groupRound[In, Out]) error {
	ctx := context.Background()
	if g.db.engine.postgres {
		ctx, cancel := context.WithTimeout(ctx, groupTimeout)
		defer cancel()
		apply := func(tx *Tx) error { return g.apply(ctx, tx, round.in, round.out) }
		err := g.db.Write(ctx, apply)
		if lostParent(err) { // an account was deleted meanwhile, which a second try sees and refuses alone
			err = g.db.Write(ctx, apply)
		}
		return err
	}
	// SQLite has its own limit on waiting, and a deadline would cost a goroutine for each statement.
	g.statements.fill(ctx, g.db.engine.writer)
	return g.db.Write(ctx, func(tx *Tx) error {
		cached := preparedTx{tx: tx.tx, cache: g.statements}
		tx.Queries = Queries{reader: cached, writer: cached}
		return g.apply(ctx, tx, round.in, round.out)
	})
}
