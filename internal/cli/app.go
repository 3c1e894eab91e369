package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/term"
)

// app is one run of the program. Each service has a method, in its feature's
// file, that builds it on first use, so a command pays only for what it needs.
type app struct {
	ctx            context.Context // ends on an interrupt
	stdin          io.Reader
	stdout, stderr io.Writer

	// started is set once the command line has been accepted.
	started bool
	// serving is set by serve and worker, which keep state. Other commands
	// must not create a database just to answer a question.
	serving bool

	mu      sync.Mutex
	values  map[reflect.Type]any
	closers []func() error
}

func newApp(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) *app {
	return &app{ctx: ctx, stdin: stdin, stdout: stdout, stderr: stderr, values: map[reflect.Type]any{}}
}

// settings returns the run's one value of type T, for flags to write to.
func settings[T any](a *app) *T {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := reflect.TypeFor[T]()
	if a.values[key] == nil {
		a.values[key] = new(T)
	}
	return a.values[key].(*T)
}

type built[T any] struct {
	once  sync.Once
	value T
	err   error
}

// lazy returns the run's one service of type T, and builds it the first time.
func lazy[T any](a *app, build func() (T, error)) (T, error) {
	b := settings[built[T]](a)
	b.once.Do(func() { b.value, b.err = build() })
	return b.value, b.err
}

// onClose runs release when the command ends, after whatever was built later.
func (a *app) onClose(release func() error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.closers = append(a.closers, release)
}

func (a *app) close() error {
	var errs []error
	for _, release := range slices.Backward(a.closers) {
		errs = append(errs, release())
	}
	return errors.Join(errs...)
}

// open opens a file to read, where "-" is standard input.
func (a *app) open(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(a.stdin), nil
	}
	return os.Open(path)
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
