package cli

import (
	"bufio"
	"io"
	"sync"
	"time"
)

// logDelay is how late a line may be written, and so what a kill -9 can lose.
const logDelay = 20 * time.Millisecond

// logWriter gathers a busy server's log lines into few writes: one for each
// line costs as much as a cached call.
type logWriter struct {
	mu  sync.Mutex
	buf *bufio.Writer
	out io.Writer
}

func newLogWriter(out io.Writer) *logWriter {
	return &logWriter{buf: bufio.NewWriterSize(out, 64<<10), out: out}
}

func (w *logWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.buf.Buffered() == 0 {
		time.AfterFunc(logDelay, w.flush)
	}
	return w.buf.Write(line)
}

func (w *logWriter) flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.buf.Flush() != nil {
		w.buf.Reset(w.out) // the lines are lost; later ones may not be, as when a disk has room again
	}
}
